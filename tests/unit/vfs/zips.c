#include "checks.h"

#include <rekindle/jobs.h>

#include <stdlib.h>
#include <zip.h>

typedef struct {
    const char *name;
    const void *data;
    size_t size; // 0: `data` is text.
    bool stored, link;
} member;

#define write_zip(file, ...) write_members(file, (const member[]){__VA_ARGS__, {.name = NULL}})

static void write_members(const char *file, const member *members) {
    zip_t *zip = zip_open(engine_path(file), ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(zip);
    for (const member *each = members; each->name; each++) {
        zip_source_t *source =
            zip_source_buffer(zip, each->data, each->size ? each->size : strlen(each->data), 0);
        zip_uint64_t index = (zip_uint64_t)zip_file_add(zip, each->name, source, ZIP_FL_ENC_GUESS);
        assert_int_equal(
            zip_set_file_compression(zip, index, each->stored ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 0), 0);
        if (each->link) zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, 0120777U << 16);
    }
    assert_int_equal(zip_close(zip), 0);
}

static size_t read_back(const char *file, uint8_t *bytes, size_t capacity) {
    FILE *stream = fopen(engine_path(file), "rb");
    assert_non_null(stream);
    size_t size = fread(bytes, 1, capacity, stream);
    fclose(stream);
    return size;
}

static void a_zip_is_a_layer_like_a_folder(void **unused) {
    write_zip("base.zip", {"Spël 游戏/A.txt", .data = "zip a"}, {"b.txt", .data = "zip b"},
              {"shaders\\glow.glsl", .data = "glow"}, {"empty.txt", .data = ""});
    write_zip("mod.zip", {"assets/c.txt", .data = "mod c"}, {"__MACOSX/assets/._c.txt", .data = "litter"});
    engine_write_text("patch/B.txt", "patched b");
    engine_write_text("patch/c.txt", "patched c");
    engine_start("mounts.asset=base.zip, patch, mod.zip");
    assert_file("SPE\xcc\x88L 游戏/a.txt", "zip a");
    assert_file("b.txt", "patched b");
    assert_file("c.txt", "mod c");
    assert_file("empty.txt", "");
    assert_file("shader:/GLOW.glsl", "glow");
    assert_string_equal(names_in(""), "B.txt Spël 游戏/ c.txt empty.txt shaders/");
    assert_string_equal(names_in("spël 游戏"), "A.txt");
    assert_refused("spël 游戏/aa.txt", "did you mean asset:/spël 游戏/A.txt?");
}

static void entries_that_lead_outside_are_ignored_and_twins_reported(void **unused) {
    write_zip("a.zip", {"../up.txt", .data = "x"}, {"/root.txt", .data = "x"}, {"C:\\drive.txt", .data = "x"},
              {"a/../../b.txt", .data = "x"}, {"link", .data = "../secret", .link = true},
              {"Twin", .data = "1"}, {"twin", .data = "2"});
    engine_start("mounts.asset=a.zip");
    assert_string_equal(names_in(""), "Twin");
    assert_int_equal(engine_logged("ignored the entry"), 5);
    assert_int_equal(engine_logged("differ only in case"), 1);
}

static void entries_stream_in_any_order(void **unused) {
    static uint8_t data[300000], part[70000];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof data; i++) data[i] = (uint8_t)(test_random(&seed) % 16);
    write_zip("a.zip", {"packed", .data = data, .size = sizeof data},
              {"stored", .data = data, .size = sizeof data, .stored = true});
    engine_start("mounts.asset=a.zip");
    rkn_reader *readers[] = {rkn_reader_open("packed"), rkn_reader_open("stored")};
    for (int i = 0; i < 100; i++) {
        size_t offset = i % 10 == 9 ? 0 : test_random(&seed) % sizeof data,
               size = test_random(&seed) % sizeof part;
        size_t expected = size < sizeof data - offset ? size : sizeof data - offset;
        assert_int_equal(rkn_reader_read(readers[i % 3 % 2], offset, part, size), expected);
        assert_memory_equal(part, data + offset, expected);
    }
    assert_memory_equal(rkn_file_read_part("packed", 1000, 50).data, data + 1000, 50);
    assert_memory_equal(rkn_file_read_part("packed", 1050, 50).data, data + 1050, 50);
    rkn_reader_close(readers[0]);
    rkn_reader_close(readers[1]);
}

static void a_damaged_zip_never_gives_wrong_bytes(void **unused) {
    const char *text = "the quick brown fox, the quick brown fox, the quick brown fox";
    write_zip("good.zip", {"packed", .data = text}, {"stored", .data = text, .stored = true});
    uint8_t bytes[1024];
    size_t size = read_back("good.zip", bytes, sizeof bytes), refused = 0;
    engine_start("log.level=off");
    for (size_t at = 0; at < size; at++) {
        const char *mount = rkn_intern_printf("z%zu", at), *file = rkn_intern_printf("%zu.zip", at);
        bytes[at] ^= 0x14;
        engine_write(file, bytes, size);
        bytes[at] ^= 0x14;
        if (!rkn_mounts_add(mount, engine_path(file))) continue;
        for (int i = 0; i < 2; i++) {
            rkn_bytes found = rkn_file_read(rkn_intern_printf("%s:/%s", mount, i ? "packed" : "stored"));
            if (found.data) assert_string_equal(found.data, text);
            refused += !found.data;
        }
    }
    assert_true(refused > strlen(text));
}

static void an_entry_that_expands_absurdly_is_refused_before_allocating(void **unused) {
    enum { SIZE = 40 << 20 };
    void *zeros = calloc(SIZE, 1);
    write_zip("a.zip", {"bomb", .data = zeros, .size = SIZE}, {"blank", .data = zeros, .size = 1 << 20});
    free(zeros);
    engine_start("mounts.asset=a.zip");
    assert_refused("bomb", "would expand");
    rkn_memory_stats stats;
    assert_true(rkn_memory_read_stats(rkn_memory_tag("vfs"), &stats));
    assert_in_range(stats.peak_bytes, 1, 1 << 20);
    assert_int_equal(rkn_file_read("blank").size, 1 << 20);
}

static void a_replaced_zip_is_followed_and_a_half_written_one_is_not(void **unused) {
    write_zip("a.zip", {"a.txt", .data = "old"});
    engine_start("mounts.asset=a.zip");
    rkn_reader *reader = rkn_reader_open("a.txt");
    engine_write_text("half.zip", "PK\3\4 and no more");
    assert_true(rkn_os_rename(engine_path("half.zip"), engine_path("a.zip")));
    frames_until(engine_logged("cannot be read as a zip file"));
    assert_file("a.txt", "old");

    write_zip("whole.zip", {"a.txt", .data = "new"});
    assert_true(rkn_os_rename(engine_path("whole.zip"), engine_path("a.zip")));
    frames_until(has_changed("asset:/"));
    assert_file("a.txt", "new");
    char text[4] = "";
    assert_int_equal(rkn_reader_read(reader, 0, text, 3), 3);
    assert_string_equal(text, "old");
    rkn_reader_close(reader);
}

static void read_one(size_t index, uint32_t lane, void *wrong) {
    rkn_buffer contents = {0};
    if (!rkn_mounts_read(index % 2 ? "A.txt" : "B.txt", 100, &contents) ||
        contents.data[0] != "ba"[index % 2])
        __atomic_store_n((bool *)wrong, true, __ATOMIC_RELAXED);
    rkn_buffer_free(&contents);
}

static void threads_read_at_once(void **unused) {
    write_zip("a.zip", {"a.txt", .data = "aaaaaaaaaaaaaaaaaaaaaaaa"});
    engine_write_text("loose/b.txt", "b");
    engine_start("mounts.asset=a.zip, loose", "jobs.lanes=4");
    bool wrong = false;
    rkn_parallel_for(2000, read_one, &wrong);
    assert_false(wrong);
}

TESTS(cmocka_unit_test(a_zip_is_a_layer_like_a_folder),
      cmocka_unit_test(entries_that_lead_outside_are_ignored_and_twins_reported),
      cmocka_unit_test(entries_stream_in_any_order), cmocka_unit_test(a_damaged_zip_never_gives_wrong_bytes),
      cmocka_unit_test(an_entry_that_expands_absurdly_is_refused_before_allocating),
      cmocka_unit_test(a_replaced_zip_is_followed_and_a_half_written_one_is_not),
      cmocka_unit_test(threads_read_at_once))
