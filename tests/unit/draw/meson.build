foreach topic : ['cameras', 'conformance', 'drawing', 'pitfalls', 'shaders', 'textures']
  unit_tests += {'draw-' + topic: {'sources': files(topic + '.c')}}
endforeach
