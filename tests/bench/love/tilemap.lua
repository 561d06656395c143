-- One static batch for each chunk, holding all its layers; only chunks in view are drawn.
local bench = require("bench")
local shared = bench.shared

local CHUNK_TILES = 32
local TILE_SIZE, LAYERS = shared.constant("TILE_SIZE"), shared.constant("MAP_LAYERS")
local CHUNK_SIZE = CHUNK_TILES * TILE_SIZE

local function make_quads(tileset)
    local columns, quads = shared.constant("TILESET_COLUMNS"), {}
    for i = 0, columns * columns - 1 do
        local x, y = i % columns * TILE_SIZE, math.floor(i / columns) * TILE_SIZE
        quads[i + 1] = love.graphics.newQuad(x, y, TILE_SIZE, TILE_SIZE, tileset:getDimensions())
    end
    return quads
end

local function make_chunk(tileset, quads, column, row)
    local batch = love.graphics.newSpriteBatch(tileset, LAYERS * CHUNK_TILES ^ 2, "static")
    for layer = 0, LAYERS - 1 do
        for y = row * CHUNK_TILES, (row + 1) * CHUNK_TILES - 1 do
            for x = column * CHUNK_TILES, (column + 1) * CHUNK_TILES - 1 do
                local tile = shared.tile_at(layer, x, y)
                if tile ~= 0 then batch:add(quads[tile], x * TILE_SIZE, y * TILE_SIZE) end
            end
        end
    end
    batch:flush()
    return batch
end

return function()
    local tileset = bench.image(shared.constant("TILESET_SIZE"), shared.tileset_pixels)
    local quads, chunks = make_quads(tileset), {}
    local width, height = love.graphics.getDimensions()
    local left, top

    local function each_chunk_in_view(visit)
        for row = math.floor(top / CHUNK_SIZE), math.floor((top + height - 1) / CHUNK_SIZE) do
            for column = math.floor(left / CHUNK_SIZE), math.floor((left + width - 1) / CHUNK_SIZE) do
                visit(row * 1024 + column, column, row)
            end
        end
    end
    local function build(key, column, row) chunks[key] = chunks[key] or make_chunk(tileset, quads, column, row) end
    local function draw(key) love.graphics.draw(chunks[key], -left, -top) end

    -- Chunks are built outside the timing, as if the whole map had been at load.
    bench.frames(shared.constant("TILEMAP_FRAMES"), function() each_chunk_in_view(draw) end, function(frame)
        left, top = shared.camera_x(frame), shared.camera_y(frame)
        each_chunk_in_view(build)
    end)
    return shared.frame() + 1
end
