local bench = require("bench")
local shared, draw = bench.shared, love.graphics.draw

return function(request)
    local scene = shared.sprite_scene_make(shared.run)
    local sprites, last, half = scene.sprites, scene.count - 1, scene.size / 2
    local images = {}
    for i = 0, scene.texture_count - 1 do images[i] = bench.sprite_image(scene.size, i) end

    local draw_all
    if request.name == "gl-cpu-array" then
        local batch = love.graphics.newSpriteBatch(images[0], scene.count, "stream")
        local add = batch.add
        function draw_all(shift)
            batch:clear()
            for i = 0, last do add(batch, sprites[i].x + shift, sprites[i].y) end
            draw(batch)
        end
    elseif scene.rotated then
        function draw_all(shift)
            for i = 0, last do
                local sprite = sprites[i]
                draw(images[sprite.texture], sprite.x + shift + half, sprite.y + half, sprite.angle, 1, 1, half, half)
            end
        end
    else
        function draw_all(shift)
            for i = 0, last do
                local sprite = sprites[i]
                draw(images[sprite.texture], sprite.x + shift, sprite.y)
            end
        end
    end

    bench.frames(scene.frames, function() draw_all(shared.sprite_shift(shared.run)) end)
    return scene.count
end
