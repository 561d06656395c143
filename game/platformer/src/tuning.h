// How the game feels. Change a number and save: it counts at once, even in the middle of a jump.
// Lengths are in pixels and times in seconds. A tile is 16 pixels, and the screen 320 by 180.
#pragma once

// Running
#define RUN_SPEED 100.0F
#define GROUND_ACCELERATION 1100.0F
#define AIR_ACCELERATION 800.0F

// Jumping
#define GRAVITY 900.0F
#define JUMP_SPEED 320.0F
#define JUMP_CUT 0.45F    // The share of the rise that is left when the button is let go.
#define COYOTE_TIME 0.1F  // A jump still works this long after running off a ledge,
#define JUMP_BUFFER 0.12F // and this long before landing.
#define MAX_FALL_SPEED 330.0F
#define SPRING_SPEED 490.0F
#define STOMP_SPEED 290.0F

// Getting hurt
#define HEARTS 3
#define SAFE_TIME 1.3F
#define KNOCKBACK_SPEED 120.0F

// Enemies
#define WALKER_SPEED 24.0F
#define WALKER_RANGE 32.0F
#define FLYER_RANGE 24.0F
#define FLYER_PERIOD 3.6F
#define HOPPER_SPEED 300.0F
#define HOPPER_REST 1.0F

// The camera
#define CAMERA_LAG 0.14F
#define CAMERA_LEAD 36.0F // How far it looks ahead of a run.
