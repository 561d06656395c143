foreach topic : ['base', 'config', 'log', 'memory', 'time', 'world']
  unit_tests += {'host-' + topic: {'sources': files(topic + '.c')}}
endforeach
