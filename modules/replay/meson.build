module_specs += {'replay': {'sources': files('edits.c', 'format.c', 'place.c', 'player.c', 'recorder.c', 'replay.c')}}
