foreach topic : ['entities', 'sprites', 'switching']
  unit_tests += {'scene-' + topic: {'sources': files(topic + '.c')}}
endforeach
