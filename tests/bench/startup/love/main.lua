-- first-frame: presents one frame, then leaves at once so that shutting down is not counted.
local ffi = require("ffi")
ffi.cdef("void _exit(int status);")

function love.run()
    love.graphics.clear(0, 0, 0, 1)
    love.graphics.rectangle("fill", 100, 100, 200, 200)
    love.graphics.present()
    ffi.C._exit(0)
end
