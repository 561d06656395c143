-- love tests/bench/love WORKLOAD SCALE [batch]
-- Each workload's module returns a function that runs it and gives the check value.
local bench = require("bench")

function love.run()
    local name, scale, variant = unpack(love.arg.parseGameArguments(arg))
    bench.name = name -- The C side keeps a pointer to it.
    scale = tonumber(scale)
    bench.shared.begin(bench.shared.run, name, scale)
    local workload = require(name:match("^gl%-") and "sprites" or name)
    bench.shared.report(workload({ name = name, scale = scale, variant = variant }))
    return function() return 0 end
end
