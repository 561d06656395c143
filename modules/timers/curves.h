// The easing curves, which the timers module provides.
#pragma once

#include <rekindle/ease.h>

extern const rkn_ease_api ease_table;
