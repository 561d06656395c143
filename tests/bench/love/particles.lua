local bench = require("bench")
local constant = bench.shared.constant

return function(request)
    local count = constant("PARTICLE_COUNT") * request.scale
    local width, height = love.graphics.getDimensions()
    local system = love.graphics.newParticleSystem(bench.sprite_image(constant("PARTICLE_SIZE"), 0), count)
    system:setPosition(width / 2, height / 2)
    system:setEmissionArea("uniform", width / 2, height / 2)
    system:setSpread(2 * math.pi)
    system:setParticleLifetime(constant("PARTICLE_MIN_LIFE"), constant("PARTICLE_MAX_LIFE"))
    system:setSpeed(constant("PARTICLE_MIN_SPEED"), constant("PARTICLE_MAX_SPEED"))
    system:setLinearAcceleration(0, constant("PARTICLE_GRAVITY"))
    system:setSizes(1, 0.5)
    system:setColors(1, 1, 1, 1, 1, 0, 0, 0)
    system:update(0.001) -- Or the burst is smeared along the emitter's move from the origin.
    system:emit(count)

    bench.frames(constant("PARTICLE_FRAMES"), function()
        system:update(1 / 60)
        love.graphics.draw(system)
    end)
    return system:getCount()
end
