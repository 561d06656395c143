// Every menu and pop-up. They run in `ui`, so they work while the world is paused.
#include "game.h"

void set_menu_theme(void) {
    rkn_ui_set_theme(.panel_texture = rkn_texture_load("ui/panel.png"), .text = CREAM, .dim_text = 0x8f86b8ff,
                     .accent = AMBER, .text_on_accent = INK, .control = 0x332a5cff, .backdrop = SHADE);
}

static void open_options(game *g) {
    g->menu_behind_options = g->menu;
    g->menu = MENU_OPTIONS;
}

static void start_over(game *g) {
    g->progress = (progress){0};
    rkn_save_remove("progress");
    go_to_level(g);
}

static void title_menu(game *g) {
    bool under_way = g->progress.beacons_lit > 0 && g->progress.beacons_lit < LEVEL_COUNT;
    rkn_ui_begin_panel(.id = "title", .anchor_y = 0.78F, .width = 96);
    if (under_way && rkn_ui_button("Continue")) go_to_level(g);
    if (rkn_ui_button("New game")) {
        if (under_way)
            g->menu = MENU_START_OVER;
        else
            start_over(g);
    }
    if (rkn_ui_button("Options")) open_options(g);
    if (rkn_ui_button("Quit")) rkn_quit();
    rkn_ui_end_panel();
}

// True for yes. No leads back.
static bool confirm(game *g, const char *question, const char *detail, menu back) {
    rkn_ui_begin_panel(.title = question, .modal = true, .width = 170);
    rkn_ui_label(detail, .align = RKN_ALIGN_CENTER, .dim = true);
    rkn_ui_row(2);
    bool yes = rkn_ui_button("Yes");
    if (rkn_ui_button("No", .focus = true) || rkn_ui_back()) g->menu = back;
    rkn_ui_end_panel();
    return yes;
}

// Not modal, since the key that opened it has to get through to close it.
static void pause_menu(game *g) {
    rkn_ui_begin_panel(.title = "Paused", .width = 110);
    if (rkn_ui_button("Resume", .focus = true) || rkn_ui_back() || rkn_pressed("pause")) g->menu = MENU_NONE;
    if (rkn_ui_button("Options")) open_options(g);
    if (rkn_ui_button("Restart level")) go_to_level(g);
    if (rkn_ui_button("Leave")) g->menu = MENU_LEAVE;
    rkn_ui_end_panel();
}

static void volume_slider(const char *name, const char *bus) {
    float volume = rkn_bus_setting(bus);
    if (rkn_ui_slider(name, &volume, .step = 0.1F)) rkn_bus_store_setting(bus, volume);
}

static void options_menu(game *g) {
    rkn_ui_begin_panel(.title = "Options", .modal = true, .width = 200);
    volume_slider("Music", "music");
    volume_slider("Effects", "effects");
    bool fullscreen = rkn_window_fullscreen();
    if (rkn_ui_toggle("Fullscreen", &fullscreen)) rkn_window_set_fullscreen(fullscreen);
    if (rkn_ui_button("Controls")) g->menu = MENU_CONTROLS;
    if (rkn_ui_button("Back") || rkn_ui_back()) g->menu = g->menu_behind_options;
    rkn_ui_end_panel();
}

static void controls_menu(game *g) {
    rkn_ui_begin_panel(.title = "Controls", .modal = true, .width = 250);
    rkn_ui_binding("Left", "move", .push = RKN_PUSH_LEFT);
    rkn_ui_binding("Right", "move", .push = RKN_PUSH_RIGHT);
    rkn_ui_binding("Down", "move", .push = RKN_PUSH_DOWN);
    rkn_ui_binding("Jump", "jump");
    rkn_ui_row(2);
    if (rkn_ui_button("Reset")) {
        rkn_action_bind("move", NULL);
        rkn_action_bind("jump", NULL);
    }
    if (rkn_ui_button("Back") || rkn_ui_back()) g->menu = MENU_OPTIONS;
    rkn_ui_end_panel();
}

static void result(const char *name, const char *value) {
    rkn_ui_row(2);
    rkn_ui_label(name, .dim = true);
    rkn_ui_label(value, .align = RKN_ALIGN_RIGHT);
}

static void results_menu(const game *g) {
    const score *tally = &g->visit.score;
    rkn_ui_begin_panel(.title = rkn_text_format("Beacon %d of %d is lit", g->visit.number + 1, LEVEL_COUNT),
                       .anchor_x = 0.15F, .width = 140);
    result("Sparks", rkn_text_format("%d/%d", tally->sparks, tally->sparks_in_level));
    result("Time", clock_text(tally->seconds));
    result("Went out", rkn_text_format("%d", tally->falls));
    if (rkn_ui_button("Onward")) {
        if (g->progress.beacons_lit < LEVEL_COUNT)
            go_to_level(g);
        else
            go_to_ending();
    }
    rkn_ui_end_panel();
}

static void ending_menu(void) {
    rkn_ui_begin_panel(.id = "ending", .anchor_x = 1, .anchor_y = 1, .width = 80, .bare = true);
    if (rkn_ui_button("The end")) go_to_title();
    rkn_ui_end_panel();
}

static void run_menu(game *g) {
    switch (g->menu) {
    case MENU_NONE:
        if (rkn_entity_alive(g->visit.hero) && !g->visit.won && rkn_pressed("pause")) g->menu = MENU_PAUSE;
        break;
    case MENU_TITLE: title_menu(g); break;
    case MENU_START_OVER:
        if (confirm(g, "Start over?", "Your beacons will go dark again.", MENU_TITLE)) start_over(g);
        break;
    case MENU_PAUSE: pause_menu(g); break;
    case MENU_LEAVE:
        if (confirm(g, "Leave this level?", "Lit beacons are saved.", MENU_PAUSE)) go_to_title();
        break;
    case MENU_OPTIONS: options_menu(g); break;
    case MENU_CONTROLS: controls_menu(g); break;
    case MENU_RESULTS: results_menu(g); break;
    case MENU_ENDING: ending_menu(); break;
    }
}

void run_menus(game *g) {
    if (!rkn_scene_next()) run_menu(g);
    if (rkn_ui_happened(RKN_UI_FOCUS_MOVED)) play("menu_move");
    if (rkn_ui_happened(RKN_UI_WIDGET_USED)) play("menu_select");
    rkn_time_set_paused(rkn_entity_alive(g->visit.hero) && g->menu != MENU_NONE && g->menu != MENU_RESULTS);
}
