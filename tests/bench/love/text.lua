-- Draws with print, or with one Text object in the "batch" variant.
local ffi = require("ffi")
local bench = require("bench")
local shared = bench.shared

local LINES, LENGTH = shared.constant("TEXT_LINES"), shared.constant("LINE_LENGTH")

local function load_font()
    local file = assert(io.open(os.getenv("BENCH_FONT"), "rb"))
    local data = love.filesystem.newFileData(file:read("*a"), "font.ttf")
    file:close()
    return love.graphics.newFont(data, shared.constant("FONT_SIZE"))
end

return function(request)
    local font = load_font()
    love.graphics.setFont(font)
    local lines, letters = {}, ffi.new("char[?]", LENGTH + 1)

    local function make_lines(frame)
        for i = 0, LINES - 1 do
            shared.text_line(letters, frame, i)
            lines[i + 1] = { text = ffi.string(letters), x = shared.line_x(i), y = shared.line_y(i) }
        end
    end

    local function print_lines()
        for _, line in ipairs(lines) do love.graphics.print(line.text, line.x, line.y) end
    end

    local batch = love.graphics.newText(font)
    local function batch_lines()
        batch:clear()
        for _, line in ipairs(lines) do batch:add(line.text, line.x, line.y) end
        love.graphics.draw(batch)
    end

    bench.frames(shared.constant("TEXT_FRAMES"), request.variant == "batch" and batch_lines or print_lines, make_lines)
    return LINES * LENGTH
end
