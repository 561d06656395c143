foreach topic : ['contacts', 'movement', 'properties', 'queries']
  unit_tests += {'physics-' + topic: {'sources': files(topic + '.c')}}
endforeach
