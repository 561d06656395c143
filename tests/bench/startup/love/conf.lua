function love.conf(config)
    config.window.width, config.window.height = 1280, 720
    config.window.vsync = 0
    for _, unused in ipairs({ "audio", "sound", "joystick", "physics", "video", "touch" }) do
        config.modules[unused] = false
    end
end

-- The default handler opens a window and waits for a person.
function love.errorhandler(message)
    io.stderr:write(debug.traceback(tostring(message)), "\n")
    os.exit(1)
end
