#include "checks.h"

#include <rekindle/journal.h>

#include <unistd.h>

static struct {
    char text[32];
    int64_t size;
    size_t listed;
    bool written;
} learned;

static void paths_have_one_normal_form(void **unused) {
    static const char *const cases[][3] = {
        {"hero.png", NULL, "asset:/hero.png"},
        {"ASSET:\\Art\\.\\\\x\\..\\Hero.png", NULL, "asset:/Art/Hero.png"},
        {"save:notes/", NULL, "save:/notes"},
        {"", NULL, "asset:/"},
        {"../tiles/a.tsx", "mods:/maps/one.tmx", "mods:/tiles/a.tsx"},
        {"/a.png", "mods:/maps/one.tmx", "mods:/a.png"},
        {"shader:/a.glsl", "mods:/maps/one.tmx", "shader:/a.glsl"},
        {"..a/.../b..", NULL, "asset:/..a/.../b.."},
    };
    engine_start(NULL);
    rkn_path path;
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        assert_true(rkn_path_normalize(cases[i][0], cases[i][1], &path));
        assert_string_equal(path.text, cases[i][2]);
    }
    assert_true(rkn_path_fold("SPE\xcc\x88L/\xce\xa9.PNG", &path));
    assert_string_equal(path.text, "asset:/sp\xc3\xabl/\xcf\x89.png");

    char long_path[2 * RKN_MAX_PATH] = {0};
    memset(long_path, 'a', sizeof long_path - 1);
    assert_refused(long_path, "at most 1023 bytes");
    assert_refused(NULL, "NULL");
}

static void any_spelling_finds_a_file(void **unused) {
    engine_write_text("assets/Spe\xcc\x88l 游戏/Привет.TXT", "found");
    engine_write_text("assets/caf\xe9.txt", "latin");
    engine_start(NULL);
    assert_file("asset:/Spe\xcc\x88l 游戏/Привет.TXT", "found");
    assert_file("SP\xc3\x8bL 游戏\\x\\..\\.\\пРИВЕТ.txt", "found");
    assert_file("CAF\xe9.txt", "latin");
    assert_int_equal(rkn_file_size("spël 游戏/привет.txt"), 5);
    assert_false(rkn_file_exists("spël 游戏"));
}

static void names_that_differ_only_in_case_are_reported_once(void **unused) {
    engine_write_text("assets/Map.txt", "upper");
    engine_write_text("assets/map.txt", "lower");
    engine_start(NULL);
    assert_file("map.txt", "lower");
    assert_file("Map.txt", "upper");
    assert_file("MAP.txt", "upper");
    assert_int_equal(engine_logged("\"Map.txt\" and \"map.txt\" differ only in case"), 1);
}

static void later_layers_win_and_listings_merge(void **unused) {
    engine_write_text("base/a.txt", "base a");
    engine_write_text("base/b.txt", "base b");
    engine_write_text("base/shaders/glow.glsl", "glow");
    engine_write_text("my, mod/B.txt", "mod b");
    engine_write_text("my, mod/more/c.txt", "mod c");
    engine_write_text("rekindle.ini", "[mounts]\nasset = base, \"my, mod\"\nextra = asset:/more\n");
    engine_start(NULL);
    assert_file("a.txt", "base a");
    assert_file("b.txt", "mod b");
    assert_file("shader:/glow.glsl", "glow");
    assert_file("extra:/c.txt", "mod c");
    assert_string_equal(names_in("asset:/"), "B.txt a.txt more/ shaders/");
    assert_string_equal(names_in("extra:/"), "c.txt");
    assert_string_equal(names_in("nowhere"), "");
}

static void nothing_leads_out_of_a_mount(void **unused) {
    engine_write_text("secret.txt", "secret");
    engine_write_text("assets-too/secret.txt", "secret");
    engine_write_text("assets/real/a.txt", "inside");
    assert_int_equal(symlink("../secret.txt", engine_path("assets/file")), 0);
    assert_int_equal(symlink("../assets-too", engine_path("assets/folder")), 0);
    assert_int_equal(symlink("real", engine_path("assets/inner")), 0);
    engine_start(NULL);
    assert_refused("../secret.txt", "leads out of asset:/");
    assert_refused("real\\..\\..\\secret.txt", "leads out of asset:/");
    assert_refused("file", "leads out of asset:/");
    assert_refused("folder/secret.txt", "leads out of asset:/");
    assert_refused(engine_path("secret.txt"), "no such file");
    assert_file("inner/a.txt", "inside");

    assert_true(rkn_file_write("save:/first", "", 0));
    assert_int_equal(
        symlink(engine_path("assets-too"), rkn_intern_printf("%s/out", rkn_loop_launch()->user_data)), 0);
    assert_false(rkn_file_write("save:/out/secret.txt", "x", 1));
    assert_false(rkn_file_remove("save:/out/secret.txt"));
    assert_false(rkn_file_write("save:/../x", "x", 1));
}

static void a_missing_file_gets_one_message_with_the_nearest_name(void **unused) {
    engine_write_text("assets/art/hero.png", "");
    engine_write_text("assets/art/theme.ogg", "");
    engine_start(NULL);
    assert_refused("art/herro.png", "did you mean asset:/art/hero.png?");
    assert_refused("hero.png", "did you mean asset:/art/hero.png?");
    assert_refused("art/theme.flac", "did you mean asset:/art/theme.ogg?");
    assert_refused("assets:/art/hero.png", "did you mean asset:/?");
    assert_refused("art", "is a folder");
    assert_refused("art/herro.png", "no such file");
    assert_int_equal(engine_logged("herro.png"), 1);
}

static void only_a_mount_that_was_asked_for_is_missed(void **unused) {
    engine_start("mounts.mods=nowhere", "mounts.loop=loop:/a");
    assert_int_equal(engine_logged("does not exist"), 1);
    assert_logged("mounts.mods");
    assert_logged("in a circle");
}

static void writing_replaces_the_file_of_any_spelling(void **unused) {
    engine_start(NULL);
    assert_true(rkn_file_write("save:/Deep/Notes.txt", "one", 3));
    assert_true(rkn_file_write("save:/deep/notes.TXT", "two", 3));
    assert_string_equal(names_in("save:/DEEP"), "Notes.txt");
    assert_file("save:/Deep/Notes.txt", "two");
    assert_true(rkn_file_write("config:/keys.txt", NULL, 0));
    assert_int_equal(rkn_os_stat(rkn_intern_printf("%s/keys.txt", rkn_loop_launch()->user_config), NULL),
                     RKN_OS_FILE);
    assert_file("config:/keys.txt", "");

    assert_true(rkn_file_remove("save:/deep/notes.txt"));
    assert_true(rkn_file_remove("save:/deep/notes.txt"));
    assert_false(rkn_file_exists("save:/Deep/Notes.txt"));
    assert_false(rkn_file_write("hero.png", "x", 1));
    assert_logged("only save:/ and config:/ can be written");
}

static void a_file_streams_in_parts(void **unused) {
    engine_write_text("assets/a.txt", "0123456789");
    engine_start(NULL);
    assert_string_equal(rkn_file_read_part("a.txt", 2, 3).data, "234");
    assert_string_equal(rkn_file_read_part("a.txt", 8, 5).data, "89");
    assert_string_equal(rkn_file_read_part("a.txt", UINT64_MAX, 5).data, "");
    rkn_buffer contents = {0};
    assert_false(rkn_mounts_read("a.txt", 9, &contents));
    assert_int_equal(contents.capacity, 0);
}

static void use_files(void) {
    snprintf(learned.text, sizeof learned.text, "%s", text_of("a.txt"));
    learned.size = rkn_file_size("a.txt");
    learned.listed = rkn_file_list("").count;
    learned.written = rkn_file_write("save:/out.txt", "x", 1);
}

static rkn_buffer journal;
static void replay_journal(void) {
    assert_true(rkn_journal_replace((rkn_bytes){journal.data, journal.size}));
}

static bool replaying;
static void tick(int *game, float dt) {
    if (replaying) use_files();
}

static void a_replayed_step_gets_the_recorded_answers_and_writes_nothing(void **unused) {
    engine_write_text("assets/a.txt", "then");
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, use_files);
    rkn_buffer_append(&journal, rkn_journal_current().data, rkn_journal_current().size);
    assert_true(rkn_file_remove("save:/out.txt"));
    engine_write_text("assets/a.txt", "much later");
    engine_write_text("assets/b.txt", "");

    memset(&learned, 0, sizeof learned);
    replaying = true;
    engine_frame_with(RKN_PHASE_BEFORE_STEP, replay_journal);
    assert_string_equal(learned.text, "then");
    assert_int_equal(learned.size, 4);
    assert_int_equal(learned.listed, 1);
    assert_true(learned.written);
    assert_false(rkn_file_exists("save:/out.txt"));
    rkn_buffer_free(&journal);
}

static void changes_are_told_for_each_mount_that_shows_them(void **unused) {
    engine_start(NULL);
    engine_write_text("assets/Shaders/a.glsl", "one");
    frames_until(has_changed("asset:/"));
    engine_write_text("assets/Shaders/A.glsl", "two");
    frames_until(has_changed("shader:/a.glsl"));
    assert_string_equal(rkn_mounts_changed_at(0), "asset:/shaders/a.glsl");
    engine_frames(1);
    assert_null(rkn_mounts_changed_at(0));
}

static void mounts_follow_the_config_and_keep_added_layers(void **unused) {
    engine_write_text("assets/a.txt", "old");
    engine_write_text("other/a.txt", "new");
    engine_write_text("viewed/b.txt", "added");
    engine_start(NULL);
    assert_true(rkn_mounts_add("View", engine_path("viewed")));
    assert_false(rkn_mounts_add("a b", engine_path("viewed")));
    engine_write_text("rekindle.ini", "[mounts]\nasset = other\n");
    rkn_config_reload();
    frames_until(has_changed("asset:/"));
    assert_file("a.txt", "new");
    assert_file("view:/b.txt", "added");
    engine_write_text("viewed/b.txt", "edited");
    frames_until(has_changed("view:/b.txt"));
}

// Listing the folder anew for each would allocate with each.
static void ten_thousand_files_are_found_from_one_listing(void **unused) {
    char name[64];
    engine_write_text("assets/many/File0.txt", "x");
    for (int i = 1; i < 10000; i++) {
        snprintf(name, sizeof name, "assets/many/File%d.txt", i);
        assert_int_equal(link(engine_path("assets/many/File0.txt"), engine_path(name)), 0);
    }
    engine_start(NULL);
    assert_int_equal(rkn_file_list("MANY").count, 10000);
    engine_frames(1);
    for (int i = 0; i < 10000; i++) {
        snprintf(name, sizeof name, "many/fILE%d.TXT", i);
        assert_int_equal(rkn_mounts_stat(name, NULL), RKN_OS_FILE);
    }
    engine_frames(1);
    rkn_memory_stats stats;
    assert_true(rkn_memory_read_stats(rkn_memory_tag("vfs"), &stats));
    assert_int_equal(stats.frame_count, 0);
    assert_in_range(stats.peak_bytes, 1, 4 << 20);
}

RKN_GAME(int, .tick = tick);

TESTS(cmocka_unit_test(paths_have_one_normal_form), cmocka_unit_test(any_spelling_finds_a_file),
      cmocka_unit_test(names_that_differ_only_in_case_are_reported_once),
      cmocka_unit_test(later_layers_win_and_listings_merge), cmocka_unit_test(nothing_leads_out_of_a_mount),
      cmocka_unit_test(a_missing_file_gets_one_message_with_the_nearest_name),
      cmocka_unit_test(only_a_mount_that_was_asked_for_is_missed),
      cmocka_unit_test(writing_replaces_the_file_of_any_spelling), cmocka_unit_test(a_file_streams_in_parts),
      cmocka_unit_test(a_replayed_step_gets_the_recorded_answers_and_writes_nothing),
      cmocka_unit_test(changes_are_told_for_each_mount_that_shows_them),
      cmocka_unit_test(mounts_follow_the_config_and_keep_added_layers),
      cmocka_unit_test(ten_thousand_files_are_found_from_one_listing))
