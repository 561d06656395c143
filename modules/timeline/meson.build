module_specs += {'timeline': {'sources': files('controls.c', 'edits.c', 'history.c', 'samples.c', 'stretch.c', 'timeline.c', 'track.c')}}
