"""The real window, with real key presses."""

import ctypes
import re
import subprocess

from PIL import Image

import support

GAME = r"""
#include <rekindle.h>
#include <stdio.h>

typedef struct { int jumps; vec2s size; bool focused; } game;

#define say(...) (printf(__VA_ARGS__), putchar('\n'), fflush(stdout))

static void init(game *g) {
    say("ready: rumble %d, clipboard %d", rkn_input_can(RKN_CAN_RUMBLE), rkn_input_can(RKN_CAN_SHARE_CLIPBOARD));
}

static void ui(game *g, float dt) {
    vec2s size = rkn_window_size(), pointer = rkn_mouse_pos();
    if (size.x != g->size.x || size.y != g->size.y) say("size %gx%g", size.x, size.y);
    if (rkn_window_focused() != g->focused) say("focused %d", rkn_window_focused());
    g->size = size;
    g->focused = rkn_window_focused();
    if (*rkn_input_text()) say("typed %s", rkn_input_text());
    if (rkn_control_pressed(RKN_MOUSE_LEFT)) say("click %g %g", pointer.x, pointer.y);
    if (rkn_mouse_wheel().y) say("wheel %g", rkn_mouse_wheel().y);
    if (rkn_control_pressed(RKN_KEY_ENTER)) say("jumps %d, held %d", g->jumps, rkn_held("jump") || rkn_held("move"));
    if (rkn_control_pressed(RKN_KEY_HOME)) rkn_action_rebind("jump", RKN_PUSH_RIGHT, RKN_KEY_J);
    if (rkn_control_pressed(RKN_KEY_END)) rkn_window_set_fullscreen(!rkn_window_fullscreen());
    if (rkn_control_pressed(RKN_KEY_INSERT)) {
        rkn_window_set_title("Spël 游戏");
        rkn_window_set_cursor(RKN_CURSOR_HAND);
        rkn_window_handle_close(true);
        rkn_clipboard_set_text("copied 东");
        say("clipboard: %s", rkn_clipboard_text());
    }
    if (rkn_window_close_requested()) say("asked to close");
}

static void tick(game *g, float dt) {
    if (rkn_pressed("jump")) say("jump %d", ++g->jumps);
    if (rkn_pressed("move")) say("move %g %g with %s", rkn_stick("move").x, rkn_stick("move").y, rkn_action_prompt("move"));
}

static void draw(const game *g) {
    static int frames, told;
    if (++frames && rkn_time_steps() >= 60 && !told++) say("%d frames in 60 steps", frames);
    rkn_draw_clear(0x204060ff);
    rkn_draw_rect(.rect = {10, 10, 10, 10}, .color = 0xff8000ff);
}

RKN_GAME(game, .init = init, .ui = ui, .tick = tick, .draw = draw);
"""

CONFIG = "[game]\nname = Coin Run\n[window]\nsize = 200x100\n[modules]\nrender = soft\naudio = null\n"
ORANGE, BLUE = (255, 128, 0), (0x20, 0x40, 0x60)


def ask_to_close(display_name, window):
    """Sends WM_DELETE_WINDOW, as a window manager does."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(display_name.encode()))
    protocols, delete = (x11.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    client_message = (ctypes.c_long * 24)(33, 0, 0, 0, int(window), protocols, 32, delete)
    x11.XSendEvent(display, ctypes.c_ulong(int(window)), 0, ctypes.c_long(0), client_message)
    x11.XCloseDisplay(display)


class Window(support.Case):
    module = None

    def setUp(self):
        super().setUp()
        Window.module = Window.module or self.compile(GAME).read_bytes()
        self.write("game.so", Window.module)
        self.write("rekindle.ini", CONFIG)

    def play(self, *options):
        game = self.start("run", "game.so", *options, window=True)
        game.wait_for("ready: rumble 0, clipboard 1")
        self.window = self.screen.focus()
        game.wait_for("focused 1")
        return game

    def x_tool(self, name, *words):
        return subprocess.run([name, "-display", self.screen.name, *words], capture_output=True, text=True, check=True,
                              env={**self.environment, "LC_ALL": "C.UTF-8"}).stdout

    def wait_for_property(self, name, pattern):
        support.wait_until(lambda: re.search(pattern, self.x_tool("xprop", "-id", self.window, "-notype", "-f",
                                                                  "_NET_WM_ICON", "32x", name)), f"{name} {pattern}")

    def test_without_a_display_the_message_names_the_cure(self):
        self.assertIn("--headless", self.rekindle("run", "game.so", status=1).stderr)

    def test_fast_taps_text_and_wheel_all_arrive_and_replay_under_other_bindings(self):
        keys = "0123456789bcefghijkl"  # All different: GLFW drops a second press of a key in one millisecond.
        game = self.play("--record", "run.replay", "--hash", "--set", "input.jump=key:" + ",key:".join(keys))
        self.screen.xdotool("key", "--delay", 0, *keys)
        game.wait_for("jump 20$")
        self.screen.xdotool("mousemove", 50, 30, "click", 4, "type", "Q")
        support.wait_until(lambda: "wheel 1" in game.output and "typed Q" in game.output, lambda: game.output)
        self.screen.key("Return")
        game.wait_for("jumps 20,")
        ask_to_close(self.screen.name, self.window)
        self.assertEqual(game.wait(), 0)
        played = self.rekindle("run", "game.so", "--headless", "--replay", "run.replay", "--hash",
                               "--set", "input.jump=key:x", "--set", "window.size=64x64")
        self.assertIn("jump 20", played.stdout)
        self.assertIn(played.stdout.split()[-1], game.output)

    def test_a_key_released_without_the_focus_is_not_held_afterwards(self):
        game = self.play()
        self.screen.xdotool("keydown", "d")
        game.wait_for("move 1 0")
        root = re.search(r"Window id: (\w+)", self.x_tool("xwininfo", "-root"))[1]
        self.screen.xdotool("mousemove", 900, 600, "windowfocus", root)
        game.wait_for("focused 0")
        self.screen.xdotool("keyup", "d")
        self.screen.focus()
        self.screen.key("Return")
        self.assertEqual(game.wait_for(r"held (\d)")[1], "0")

    def test_on_azerty_keys_keep_their_place_and_prompts_show_their_letters(self):
        self.screen.key("shift")  # The layout of the test keyboard is reset at its first use.
        self.x_tool("setxkbmap", "fr")
        self.addCleanup(self.x_tool, "setxkbmap", "us")
        game = self.play()
        self.screen.key("z")
        game.wait_for("move 0 -1 with ZQSD")

    def test_a_rebinding_is_there_in_the_next_run(self):
        game = self.play()
        self.screen.key("Home")
        support.wait_until(lambda: list((self.folder / "home").rglob("*.ini")), "the user's config")
        self.assertEqual(game.stop(), 0)
        game = self.play()
        self.screen.key("space", "j", "Return")
        game.wait_for("jump 1")
        self.screen.key("Return")
        game.wait_for("jumps 1,")

    def test_pointer_and_picture_agree_through_scale_letterbox_resize_and_fullscreen(self):
        game = self.play("--set", "window.scale=2", "--set", "draw.resolution=50x50")
        # Each step gives the place of the point (15, 15), which is in the middle of the orange square.
        for action, size, place in (((), "200x100", (100 + 60, 60)),
                                    (("windowsize", self.window, 300, 500), "150x250", (90, 100 + 90)),
                                    (("key", "End"), "640x360", (280 + 216, 216))):
            if action:
                self.screen.xdotool(*action)
                game.wait_for(f"size {size}")
            self.screen.wait_for_pixel(place, ORANGE)
            self.screen.xdotool("mousemove", *place, "click", 1)
            self.assertEqual(game.wait_for("click .*")[0], "click 15 15")
        self.screen.key("End")
        game.wait_for("size 150x250")

    def test_title_icon_clipboard_and_closing_are_the_games_to_choose(self):
        (self.folder / "assets").mkdir()
        Image.new("RGB", (2, 2), ORANGE).save(self.folder / "assets/icon.png")
        game = self.play("--set", "window.icon=asset:/icon.png")
        self.wait_for_property("_NET_WM_NAME", "Coin Run")
        self.wait_for_property("_NET_WM_ICON", "0x2, 0x2, 0x(f{8})?ffff8000")
        self.screen.key("Insert")
        game.wait_for("clipboard: copied 东")
        self.wait_for_property("_NET_WM_NAME", "Spël 游戏")
        ask_to_close(self.screen.name, self.window)
        game.wait_for("asked to close")
        self.screen.key("space")
        game.wait_for("jump 1")
        self.assertEqual(game.stop(), 0)

    def test_settings_apply_live_and_renderers_take_turns_on_one_window(self):
        game = self.play()
        for renderer, width in (("gl", 300), ("soft", 400), ("gl", 500)):
            self.write("rekindle.ini", CONFIG.replace("soft", renderer).replace("200x", f"{width}x").replace("Run", renderer))
            game.wait_for(f"size {width}x100")
            self.screen.wait_for_pixel((width - 1, 99), BLUE)
            self.screen.wait_for_pixel((15, 15), ORANGE)
            self.wait_for_property("_NET_WM_NAME", f"Coin {renderer}")
        self.assertEqual(game.stop(), 0)

    def test_frames_are_limited_where_vsync_does_not_throttle(self):
        for most, setting in ((70, "modules.render=gl"), (24, "window.max_fps=20")):
            game = self.start("run", "game.so", "--set", setting, window=True)
            self.assertLessEqual(int(game.wait_for(r"(\d+) frames")[1]), most)
            game.stop()

    def test_pixels_reach_a_display_that_shares_no_memory(self):
        remote = support.Screen("320x200", "-extension", "MIT-SHM")
        self.start("run", "game.so", env={"DISPLAY": remote.name})
        remote.focus()
        remote.wait_for_pixel((15, 15), ORANGE)
        remote.wait_for_pixel((199, 99), BLUE)

    @support.needs_corpus
    def test_the_platform_accepts_every_line_of_the_community_mappings(self):
        mappings = support.CORPUS / "gamepads/gamecontrollerdb.txt"
        done = self.rekindle("run", "game.so", "--ticks", 1, "--set", f"pads.mappings={mappings}", window=True)
        self.assertIn("733 pad mappings", done.stderr)
        self.assertNotIn("gamecontrollerdb.txt:", done.stderr)
