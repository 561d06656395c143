unit_tests += {'fault-recovery': {'sources': files('fault.c')}}
