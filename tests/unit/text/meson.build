foreach topic : ['fonts', 'layout', 'pictures']
  unit_tests += {'text-' + topic: {'sources': files(topic + '.c')}}
endforeach
