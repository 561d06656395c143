// What is compiled, and when.
#include "engine.h"

#include <rekindle/build.h>
#include <rekindle/os.h>

#include <stdlib.h>
#include <string.h>

static rkn_builder *builder;

static void open_project(void) {
    builder = rkn_builder_open(.target = engine_path("."));
    assert_non_null(builder);
}

static uint32_t compiled(void) {
    if (!rkn_builder_run(builder)) fail_msg("%s", rkn_error());
    return rkn_builder_result(builder)->compiled;
}

static const rkn_build_error *failure(void) {
    assert_false(rkn_builder_run(builder));
    return &rkn_builder_result(builder)->error;
}

static uint64_t module_identity(void) {
    rkn_os_info info;
    assert_int_equal(rkn_os_stat(rkn_builder_result(builder)->module, &info), RKN_OS_FILE);
    return info.identity ^ info.changed_ns;
}

static void only_what_changed_is_compiled(void **unused) {
    (void)unused;
    engine_write_text("src/a.c", "#include \"odd #$ name.h\"\nint a(void) { return N; }");
    engine_write_text("src/deep/a.c", "int b(void) { return 2; }");
    engine_write_text("src/odd #$ name.h", "#define N 1");
    engine_write_text("src/.#a.c", "an editor's lock");
    engine_start(NULL);
    open_project();
    assert_int_equal(compiled(), 2);
    uint64_t first = module_identity();
    rkn_builder_close(builder);

    open_project();
    assert_int_equal(compiled(), 0);
    assert_int_equal(module_identity(), first);
    engine_write_text("src/odd #$ name.h", "#define N 3");
    assert_int_equal(compiled(), 1);

    uint64_t second = module_identity();
    assert_true(rkn_os_remove(engine_path("src/deep/a.c")));
    assert_int_equal(compiled(), 0);
    assert_int_not_equal(module_identity(), second);
    rkn_builder_close(builder);
}

static void errors_of_compiler_and_linker_have_a_place(void **unused) {
    (void)unused;
    engine_write_text("src/a.c", "#include \"a.h\"\n");
    engine_write_text("src/a.h", "#warning first\n\nint a = nonsense;\n");
    engine_start("build.flags=-fdiagnostics-color=always");
    open_project();
    const rkn_build_error *error = failure();
    assert_non_null(strstr(error->file, "/src/a.h"));
    assert_int_equal(error->line, 3);
    assert_int_equal(error->column, 9);
    assert_non_null(strstr(error->message, "nonsense"));
    assert_non_null(strstr(error->output, "first"));

    engine_write_text("src/a.c", "int absent(void);\nint a(void) { return absent(); }\n");
    error = failure();
    assert_non_null(strstr(error->file, "/src/a.c"));
    assert_int_equal(error->line, 2);
    assert_non_null(strstr(error->message, "absent"));
    rkn_builder_close(builder);
}

static void headers_of_a_failed_build_are_watched(void **unused) {
    (void)unused;
    engine_write_text("src/a.c", "#include \"table.inc\"\n");
    engine_start(NULL);
    open_project();
    failure();
    assert_true(rkn_builder_may_read(builder, engine_path("src/table.inc")));
    assert_true(rkn_builder_may_read(builder, engine_path("src/new.c")));
    assert_false(rkn_builder_may_read(builder, engine_path("src/.a.c.swp")));
    assert_false(rkn_builder_may_read(builder, engine_path("src/a.c~")));
    assert_false(rkn_builder_may_read(builder, engine_path("notes.txt")));

    engine_write_text("src/a.c", "#include \"../far/away.inc\"\nint a = LIMIT;\n");
    engine_write_text("far/away.inc", "#define LIMTI 1\n");
    failure();
    assert_true(rkn_builder_may_read(builder, engine_path("far/away.inc")));
    assert_true(rkn_builder_may_read(builder, engine_path("src/any.h")));
    rkn_builder_close(builder);
}

static void precompiled_headers_change_no_meaning(void **unused) {
    (void)unused;
    const char *unguarded = "// Not guarded.\n#include <string.h>\n#include \"once.h\"\nint *p = &once;\n";
    const char *feature = "#include \"gnu.h\"\nchar *f(char *s) { return strchrnul(s, 1); }\n";
    engine_write_text("src/once.h", "int once = 1;\n");
    engine_write_text("src/gnu.h", "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#include <string.h>\n#endif\n");
    engine_write_text("src/a.c", unguarded);
    engine_write_text("src/b.c", feature);
    engine_start(NULL);
    open_project();
    assert_int_equal(compiled(), 2);
    rkn_builder_prepare(builder);
    assert_int_equal(compiled(), 0);
    engine_write_text("src/a.c", unguarded);
    engine_write_text("src/b.c", feature);
    assert_int_equal(compiled(), 2);

    engine_write_text("src/a.c", "size_t n(void) { return strlen(\"no include\"); }\n");
    failure();
    rkn_builder_close(builder);
}

static bool always(void *unused) { return unused == NULL; }

static void cancelled_run_reports_nothing_and_spoils_nothing(void **unused) {
    (void)unused;
    engine_write_text("src/a.c", "int a;");
    engine_start(NULL);
    builder = rkn_builder_open(.target = engine_path("."), .cancelled = always);
    assert_string_equal(failure()->message, "");
    rkn_builder_close(builder);
    open_project();
    assert_int_equal(compiled(), 1);
    rkn_builder_close(builder);
}

static void what_a_compiler_leaves_behind_is_not_in_the_temporary_folder(void **unused) {
    (void)unused;
    engine_write_text("src/a.c", "int a;");
    engine_write_text("tmp/before", "");
    engine_write_text("untidy", ": > \"$TMPDIR/left\"; exec cc \"$@\"\n");
    setenv("TMPDIR", engine_path("tmp"), true);
    setenv("CC", "sh untidy", true);
    engine_start(NULL);
    open_project();
    assert_int_equal(compiled(), 1);
    assert_int_equal(rkn_os_stat(engine_path("tmp/left"), NULL), RKN_OS_MISSING);
    rkn_builder_close(builder);
}

static void flags_are_split_as_a_shell_does(void **unused) {
    (void)unused;
    engine_write_text("my headers/a.h", "_Static_assert(sizeof TEXT == 4 && SUM == 3, \"\");\n");
    engine_write_text("src/a.c", "#include <a.h>\n");
    engine_start("build.flags=-Imy\\ headers '-DTEXT=\"a b\"' -DSUM=\"1 + 2\" -g");
    open_project();
    assert_int_equal(compiled(), 1);
    rkn_builder_close(builder);
}

static void project_without_sources_says_where_they_go(void **unused) {
    (void)unused;
    engine_start(NULL);
    open_project();
    assert_non_null(strstr(failure()->message, "keeps its .c files in src"));
    engine_write_text("src/notes.txt", "");
    assert_non_null(strstr(failure()->message, "no .c files"));
    rkn_builder_close(builder);
    assert_null(rkn_builder_open(.target = engine_path("src/notes.txt")));
}

TESTS(cmocka_unit_test(only_what_changed_is_compiled),
      cmocka_unit_test(errors_of_compiler_and_linker_have_a_place),
      cmocka_unit_test(headers_of_a_failed_build_are_watched),
      cmocka_unit_test(precompiled_headers_change_no_meaning),
      cmocka_unit_test(cancelled_run_reports_nothing_and_spoils_nothing),
      cmocka_unit_test(what_a_compiler_leaves_behind_is_not_in_the_temporary_folder),
      cmocka_unit_test(flags_are_split_as_a_shell_does),
      cmocka_unit_test(project_without_sources_says_where_they_go))
