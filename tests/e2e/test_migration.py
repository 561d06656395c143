"""What survives an edit. Each case holds for a reload and for a save."""

import migrating


class Values(migrating.Case):
    def test_fields_are_matched_by_name_through_structs_and_arrays(self):
        self.migrate("""
            typedef struct { int hp; int old_score; vec2s pos; } player;
            typedef struct { player player; short grid[2][3]; int one; int many[3]; long big; double real;
                             struct { int x, y; }; unsigned bits : 5; bool flag; char name[16], row[4]; } game;
            static void init(game *g) {
                *g = (game){{7, 9, {{1, 2}}}, {{1, 2, 3}, {4, 5, 6}}, 11, {12, 13, 14}, 100000, -2.75,
                            {15, 16}, 29, true, "abcde\\u00e9", "####"};
            }""", """
            typedef struct { char stamina; struct { float y, x; } pos; float hp; } hero;
            typedef struct __attribute__((packed)) { char row[3], name[7]; int flag; unsigned : 3, bits : 4; int y, x;
                int real; short big; int many; int one[2]; int grid[3][2]; hero player; } game;
            static void check(game *g) {
                EXPECT(g->player.hp == 7 && g->player.stamina == 0 && g->player.pos.x == 1 && g->player.pos.y == 2);
                EXPECT(g->grid[0][1] == 2 && g->grid[1][0] == 4 && g->grid[1][1] == 5 && g->grid[2][0] == 0);
                EXPECT(g->one[0] == 11 && g->one[1] == 0 && g->many == 12);
                EXPECT(g->big == 32767 && g->real == -2 && g->x == 15 && g->y == 16 && g->bits == 15 && g->flag == 1);
                SAME(g->name, "abcde");
                EXPECT(memcmp(g->row, "###", 3) == 0);
            }""", "game.player +stamina", "-old_score", "game.big held 100000, which no longer fits",
                     "game.bits held 29", "game.name is now too short")

    def test_unusual_numbers_convert_or_are_reset_but_never_garbled(self):
        self.build_old("""
            typedef struct { float _Complex z; float real; __int128 wide; _Atomic struct { char r, g, b; } color; } game;
            static void init(game *g) { g->z = 1 + 2.0fi, g->real = 5, g->wide = 100000; }""", cc="clang")
        self.build_new("""
            typedef struct { double _Complex z, real; long wide; } game;
            static void check(game *g) { EXPECT(g->z == 1 + 2.0i && g->real == 5 && g->wide == 0); }""")
        for output in (self.reload(), self.load()):
            self.assertIn("game.wide was reset", self.assert_checked(output))

    def test_enums_and_flag_sets_go_by_name(self):
        self.migrate("""
            typedef enum { IDLE, WALK, JUMP, SWIM, DUCK } state;
            typedef enum { SOLID = 1, HOT = 2, WET = 4, ICY = 8 } flags;
            typedef struct { state zero, jump, gone, renamed; state packed : 4; flags both, partly; } game;
            static void init(game *g) { *g = (game){IDLE, JUMP, SWIM, DUCK, WALK, SOLID | WET, HOT | ICY}; }""", """
            typedef enum { ASLEEP = -1, JUMP, WALK = 2, IDLE, CROUCH } state;
            typedef enum { WET = 1, HOT = 8, SOLID = 256 } flags;
            typedef struct { state zero, jump, gone, renamed; state packed : 4; flags both, partly; } game;
            static void check(game *g) {
                EXPECT(g->zero == IDLE && g->jump == JUMP && g->gone == 0 && g->renamed == CROUCH && g->packed == WALK);
                EXPECT(g->both == (SOLID | WET) && g->partly == HOT);
            }""", "game.gone held SWIM", "game.partly held a flag")

    def test_a_field_is_renamed_where_that_is_clear_or_declared(self):
        self.migrate("""
            typedef struct { struct { int a, hp, b; } clear; struct { int x, y; } unclear;
                             struct { int hp; } retyped; int coins; } game;
            static void init(game *g) { *g = (game){{1, 2, 3}, {4, 5}, {6}, 7}; }""", """
            typedef struct { float money; struct { int a, health, b; } clear; struct { int u, v; } unclear;
                             struct { float speed; } retyped; } game;
            RKN_RENAMED(game, money, "coins");
            static void check(game *g) {
                EXPECT(g->clear.health == 2 && g->money == 7);
                EXPECT(g->unclear.u == 0 && g->unclear.v == 0 && g->retyped.speed == 0);
            }""", "game.clear hp renamed to health", "coins renamed to money")

    def test_new_fields_take_their_defaults_and_old_ones_do_not(self):
        self.migrate("""
            typedef struct { int hp; } enemy;
            typedef struct { int lives; enemy enemies[2]; struct { int x; } camera; int scores[1]; } game;
            static void init(game *g) { g->enemies[1].hp = 4; }""", """
            typedef struct { int hp; float speed; unsigned angry : 1, level : 3; } enemy;
            typedef struct { int lives; enemy enemies[3], boss; struct { int x, zoom; } camera; const char *title;
                             char name[8]; int scores[3]; } game;
            RKN_DEFAULT(enemy, .hp = 10, .speed = 2.5f, .level = 5);
            RKN_DEFAULT(game, .lives = 3, .camera.zoom = 2, .title = "Ember", .name = "Ada", .scores = {1, 2, 3});
            static void check(game *g) {
                EXPECT(g->lives == 0 && g->enemies[0].hp == 0 && g->enemies[1].hp == 4);
                EXPECT(g->enemies[1].speed == 2.5f && g->enemies[1].level == 5 && !g->enemies[1].angry);
                EXPECT(g->enemies[2].hp == 10 && g->boss.hp == 10 && g->camera.zoom == 2);
                EXPECT(g->scores[0] == 0 && g->scores[1] == 2 && g->scores[2] == 3);
                SAME(g->title, "Ember");
                SAME(g->name, "Ada");
            }""")

    def test_fields_move_into_and_out_of_anonymous_unions(self):
        loose = """
            typedef struct { enum { AS_RADIUS, AS_LABEL } kind; int radius; const char *label; } shape;
            typedef struct { float x, y; int a, b; shape shapes[2]; float *watched; } game;"""
        united = """
            typedef struct { union { const char *label; long radius; }; enum { AS_LABEL, AS_RADIUS } kind; } shape;
            typedef struct { shape shapes[2]; union { int a, b; }; union { float v[2]; struct { float x, y; }; };
                             float *watched; } game;"""
        init = """
            static void init(game *g) {
                *g = (game){.x = 1, .y = 2, .b = 4, .a = 3, .watched = &g->y,
                            .shapes = {{.kind = AS_RADIUS, .radius = 5}, {.kind = AS_LABEL, .label = "six"}}};
            }"""
        check = """
            static void check(game *g) {
                EXPECT(g->x == 1 && g->y == 2 && g->a == 3 && g->shapes[0].radius == 5 && %s);
                SAME(g->shapes[1].label, "six");
            }"""
        self.migrate(loose + init, united + check % "g->watched == &g->y", "x into a union", "game.b was reset")
        self.migrate(united.replace("float v[2];", "int v[2];") + init,
                     loose + check % "g->watched == &g->y && !g->shapes[0].label && !g->shapes[1].radius",
                     "x out of a union")

    def test_a_field_joins_and_leaves_a_union_that_has_a_tag(self):
        kinds = "typedef struct { enum { AS_RADIUS, AS_LABEL, AS_SIDE } kind;"
        beside = kinds + "union { int radius; const char *label; }; short side; } shape;"
        within = kinds + "union { short side; int radius; const char *label; }; } shape;"
        game = "typedef struct { shape shapes[3]; short *watched; } game;"
        init = """
            static void init(game *g) {
                *g = (game){{{AS_RADIUS, .radius = 5}, {AS_LABEL, .label = "six"}, {AS_SIDE, .side = 7}}, &g->shapes[2].side};
                %s;
            }"""
        check = """
            static void check(game *g) {
                EXPECT(g->shapes[0].radius == 5 && g->shapes[2].side == 7 && g->watched == &g->shapes[2].side);
                SAME(g->shapes[1].label, "six");
            }"""
        self.migrate(beside + game + init % "g->shapes[1].side = 9", within + game + check,
                     "game.shapes[1].side was reset: it now shares a union, whose tag names another member")
        self.migrate(within + game + init % "", beside + game + check, "side out of a union")

    def test_without_a_tag_the_first_value_that_is_not_zero_gets_the_union(self):
        self.migrate("""
            typedef struct { union { int count; double real; }; int id; } cell;
            typedef struct { union { int a; }; union { int b; }; } merging;
            typedef struct { union { float v[2]; struct { float x, y; }; }; float z; } point;
            typedef struct { cell cells[3]; merging merged; point point; int unused, used; } game;
            static void init(game *g) {
                *g = (game){{{.real = 0.1}, {.id = 2}, {.count = 3, .id = 4}}, {.b = 5}, {.x = 6, .y = 7, .z = 8}, 0, 9};
            }""", """
            typedef struct { union { int id, count; double real; }; int added; } cell;
            typedef struct { union { int a, b; }; } merging;
            typedef struct { union { float v[3]; struct { float x, y, z; }; }; } point;
            typedef struct { cell cells[3]; merging merged; point point; union { int unused, used; }; } game;
            static void check(game *g) {
                EXPECT(g->cells[0].real == 0.1 && g->cells[1].id == 2 && g->cells[2].count == 3 && !g->cells[1].added);
                EXPECT(g->merged.b == 5 && g->point.x == 6 && g->point.y == 7 && g->point.z == 8 && g->used == 9);
            }""", "game.cells[2].id was reset: it now shares a union", "game.point.(union) was reset")

    def test_an_event_that_waits_in_the_queue_migrates(self):
        # What a scene publishes as it is entered is delivered in the next step.
        source = migrating.PRELUDE + r"""
            typedef struct { FIELDS } hit;
            typedef struct { int steps; } game;
            static void on_hit(game *g, const hit *h) { printf("%s: %d by %s\n", BUILD, (int)h->damage, h->by); }
            static void enter(game *g) {
                rkn_publish(hit, .damage = 7, .by = "bat");
                if (getenv("NEXT")) rkn_loader_offer(getenv("NEXT"), rkn_os_now_ns());
            }
            static void init(game *g) { rkn_subscribe(hit, on_hit); }
            static void tick(game *g, float dt) { if (g->steps++ == 1) rkn_scene_switch(game, .name = "a", .enter = enter); }
            RKN_GAME(game, .init = init, .tick = tick);"""
        self.compile(source, "old.so", '-DBUILD="old"', "-DFIELDS=int damage; const char *by;")
        new = self.compile(source, "new.so", '-DBUILD="new"', "-DFIELDS=const char *by; vec2s at; double damage;")
        self.assertNotIn("by bat", self.play("old.so", "--save", "old.save"))
        self.assertIn("new: 7 by bat", self.play("new.so", "--load", "old.save"))
        self.assertIn("new: 7 by bat", self.play("old.so", "--ticks", 3, NEXT=str(new)))

    def test_a_union_follows_its_tag_or_else_keeps_its_bytes_or_is_reset(self):
        self.migrate("""
            typedef struct { enum { SHAPE_NONE, SHAPE_CIRCLE, SHAPE_BOX } kind;
                             union { struct { int r; } circle; struct { int w, h; } box; }; } shape;
            typedef struct { int type; union { int count; const char *text; } as; } token;
            typedef struct { enum { ROUND, FLAT } k; union { int a; float b; } u; } late;
            RKN_UNION_TAG(token, type, as);
            typedef struct { shape shapes[2]; token token; late late;
                             union { int i; float f; } grown; union { int i; short s; } changed; } game;
            static void init(game *g) {
                *g = (game){{{SHAPE_CIRCLE, .circle = {3}}, {SHAPE_BOX, .box = {4, 5}}}, {1, {.text = "hi"}},
                            {FLAT, {.b = 2.5f}}, {.f = 1.5f}, {6}};
            }""", """
            typedef struct { union { struct { double h, w; } box; struct { char z; float r; } circle; };
                             enum { SHAPE_BOX, SHAPE_CIRCLE, SHAPE_NONE } kind; } shape;
            typedef struct { int type; union { long count; const char *text; } as; } token;
            typedef struct { enum { FLAT, ROUND } k; union { double b; int a; } u; } late;
            RKN_UNION_CASE(late, k, ROUND, u.a);
            RKN_UNION_CASE(late, k, FLAT, u.b);
            typedef struct { shape shapes[2]; token token; late late;
                             union { double d; float f; int i; } grown; union { float i; short s; } changed; } game;
            static void check(game *g) {
                EXPECT(g->shapes[0].kind == SHAPE_CIRCLE && g->shapes[0].circle.r == 3);
                EXPECT(g->shapes[1].kind == SHAPE_BOX && g->shapes[1].box.w == 4 && g->shapes[1].box.h == 5);
                SAME(g->token.as.text, "hi");
                EXPECT(g->late.k == FLAT && g->late.u.b == 2.5 && g->grown.f == 1.5f && g->changed.s == 0);
            }""", "by its tag kind", "as by its tag type", "game.changed was reset")


class Pointers(migrating.Case):
    def test_a_pointer_follows_its_target_or_becomes_null(self):
        self.migrate("""
            typedef struct { int hp, gone; } enemy;
            typedef struct { enemy enemies[4]; enemy *second, *last, *end; int *first_hp, *lost, *retyped; void *any;
                             int level; } game;
            static void init(game *g) {
                *g = (game){.second = &g->enemies[1], .last = &g->enemies[3], .end = g->enemies + 4, .any = &g->enemies[2],
                            .first_hp = &g->enemies[0].hp, .lost = &g->enemies[0].gone, .retyped = &g->level};
            }""", """
            typedef struct { double x, y; int hp; } foe;
            typedef struct { float level; foe *second, *last, *end; int *first_hp, *lost, *retyped; void *any;
                             foe enemies[3]; } game;
            static void check(game *g) {
                EXPECT(g->second == &g->enemies[1] && g->first_hp == &g->enemies[0].hp && g->any == &g->enemies[2]);
                EXPECT(g->end == g->enemies + 3 && !g->last && !g->lost && !g->retyped);
            }""", "game.last pointed to game.enemies[3], which is gone", "game.lost pointed to game.enemies[0].gone",
                     "game.retyped pointed to game.level")

    def test_many_pointers_into_one_array_each_find_their_element(self):
        self.migrate("""
            typedef struct { int a, b; } pair;
            typedef struct { pair pairs[40]; int *to[80]; } game;
            static void init(game *g) {
                for (int i = 0; i < 40; i++) g->to[i] = &g->pairs[i * 7 % 40].a, g->to[40 + i] = &g->pairs[i].b;
            }""", """
            typedef struct { int b; double c; int a; } pair;
            typedef struct { int *to[80]; pair pairs[30]; } game;
            static void check(game *g) {
                for (int i = 0; i < 40; i++) {
                    EXPECT(g->to[i] == (i * 7 % 40 < 30 ? &g->pairs[i * 7 % 40].a : NULL));
                    EXPECT(g->to[40 + i] == (i < 30 ? &g->pairs[i].b : NULL));
                }
            }""", "game.to[5] pointed to game.pairs[35].a")

    def test_literals_and_tables_stay_valid_and_the_new_function_runs(self):
        types = "typedef struct { const char *text; int (*think)(void), (*gone)(void); const weapon *held; } game;"
        self.migrate(f"""
            typedef struct {{ int damage; }} weapon;
            {types}
            static const weapon weapons[] = {{{{1}}, {{2}}}};
            static int think(void) {{ return 1; }}
            static int removed(void) {{ return 0; }}
            static void init(game *g) {{ *g = (game){{"only in the old build", think, removed, &weapons[1]}}; }}""", f"""
            typedef struct {{ int range, damage; }} weapon;
            {types}
            static const weapon weapons[] = {{{{9, 10}}, {{9, 20}}}};
            static int think(void) {{ return 2; }}
            static void check(game *g) {{
                SAME(g->text, "only in the old build");
                EXPECT(g->think == think && g->think() == 2 && !g->gone && g->held == &weapons[1]);
                rkn_buffer again = {{0}};
                EXPECT(rkn_encode_world(&again, 0));
                rkn_buffer_free(&again);
            }}""", "game.gone pointed to removed")

    def test_static_functions_of_one_name_are_told_apart_by_file(self):
        files = [self.write(f"{name}.c", f"static int pick(void) {{ return {value}; }} void *{name}(void) {{ return pick; }}")
                 for value, name in enumerate(("cats", "dogs"))]
        shared = "typedef struct { int (*cat)(void), (*dog)(void); } game; void *cats(void), *dogs(void);"
        self.build_old(shared + "static void init(game *g) { *g = (game){cats(), dogs()}; }", *files)
        self.build_new(shared + "static void check(game *g) { EXPECT(g->cat == cats() && g->dog == dogs()); }", *files[::-1])
        self.assert_checked(self.reload())
        self.assert_checked(self.load())

    def test_namesakes_in_files_of_one_name_or_in_one_function_are_never_mistaken(self):
        source = "static int think(void) { return %d; } void *%s(void) { return think; }"
        cat, dog = (self.write(f"{name}/ai.c", source % (i, name)) for i, name in enumerate(("cat", "dog")))
        shared = """
            typedef struct { int (*cat)(void), (*dog)(void); const int *a, *b; } game; void *cat(void), *dog(void);
            void pick(game *g) { { static const int t[] = {1}; g->a = t; } { static const int t[] = {2}; g->b = t; } }"""
        self.build_old(shared + "static void init(game *g) { g->cat = cat(), g->dog = dog(), pick(g); }", cat, dog)
        for files, dogs in (((dog, cat), "g->dog() == 1"), ((cat,), "!g->dog")):
            self.build_new(shared + "static void check(game *g) { EXPECT(g->cat() == 0 && *g->b == 2 && %s); }" % dogs, *files)
            self.assert_checked(self.reload())
            self.assert_checked(self.load())

    def test_pointers_into_and_past_a_table_follow_its_fields(self):
        types = "typedef struct { const char *name, *row; const int *range; const weapon *end; } game;"
        self.migrate("""
            typedef struct { int damage; char name[12]; int range; } weapon;
            static const weapon weapons[] = {{1, "axe", 10}, {2, "bow", 20}};
            static const char map[2][4] = {"abc", "def"};""" + types + """
            static void init(game *g) { *g = (game){weapons[1].name, map[1], &weapons[1].range, weapons + 2}; }""", """
            typedef struct { double cost; int range; char name[8]; } weapon;
            static const weapon weapons[] = {{1, 10, "axe"}, {2, 20, "bow"}};
            static const char map[2][6] = {"abc", "def"};""" + types + """
            static void check(game *g) {
                EXPECT(g->name == weapons[1].name && g->range == &weapons[1].range);
                EXPECT(g->row == map[1] && g->end == weapons + 2);
            }""")

    def test_a_reload_rebinds_the_pointers_of_a_union_without_a_tag(self):
        cells = "union { long number; int (*think)(void); int *place; } cells[3]; int x; } game;"
        self.build_old("typedef struct { " + cells + """
            static int think(void) { return 1; }
            static void init(game *g) { g->cells[0].number = 77, g->cells[1].think = think, g->cells[2].place = &g->x; }""")
        self.build_new("typedef struct { long first; " + cells + """
            int think(void) { return 2; }
            static void check(game *g) {
                EXPECT(g->cells[0].number == 77 && g->cells[1].think() == 2 && g->cells[2].place == &g->x);
            }""")
        self.assert_checked(self.reload())

    def test_a_pointer_that_leaves_doubt_gets_a_warning(self):
        fields = "node first; void *any; long before; char bytes[16]; node *carved, *foreign; } game;"
        self.build_old("typedef struct { int a; } node; typedef struct { " + fields + """
            static node *spare(void) { return rkn_frame_alloc(sizeof(node)); }
            static void init(game *g) { g->any = &g->first, g->carved = (node *)g->bytes, g->foreign = spare(); }""")
        self.build_new("typedef struct { int b, a; } node; typedef struct { int score; " + fields +
                       "static void check(game *g) {}")
        output = self.assert_checked(self.reload())
        self.assertIn("game.any pointed to both game and game.first", output)
        self.assertRegex(output, "game.carved points to bytes at game.bytes.*not followed the change to node")
        self.assertRegex(output, "game.foreign points outside the world.*not followed the change to node")

    def test_allocations_migrate_with_their_lists_and_cycles(self):
        self.migrate("""
            typedef struct node { int value; struct node *next; } node;
            typedef struct { int x; } crumb;
            typedef struct { int mass; } rock;
            typedef struct { node *ring; rkn_list(crumb) trail; rkn_list(short) scores; void *hidden; } game;
            static void init(game *g) {
                node *a = rkn_new(node), *b = rkn_new(node);
                *a = (node){1, b}, *b = (node){2, a}, g->ring = b;
                for (int i = 0; i < 100; i++) rkn_list_push(&g->trail, (crumb){i});
                rkn_list_push(&g->scores, 7);
                g->hidden = rkn_new(rock), ((rock *)g->hidden)->mass = 8;
            }""", """
            typedef struct link { struct link *next; double value; } link;
            typedef struct { float y, x; } crumb;
            typedef struct { char shine; int mass; } gem;
            RKN_RENAMED_TYPE(gem, "rock");
            typedef struct { void *hidden; rkn_list(float) scores; rkn_list(crumb) trail; link *ring; } game;
            static void check(game *g) {
                EXPECT(g->ring->value == 2 && g->ring->next->value == 1 && g->ring->next->next == g->ring);
                for (int i = 0; i < 100; i++) rkn_list_push(&g->trail, (crumb){0, 100 + i});
                for (int i = 0; i < 200; i++) EXPECT(g->trail.items[i].x == i);
                EXPECT(rkn_list_push(&g->scores, 0.5f) && g->scores.items[0] == 7 && g->scores.count == 2);
                EXPECT(((gem *)g->hidden)->mass == 8);
                link *third = rkn_new(link);
                EXPECT(third != g->ring && third != g->ring->next);
                rkn_delete(g->ring);
            }""", "node -> link", "rock -> gem")

    def test_one_of_two_lists_of_a_type_changes_its_items(self):
        self.migrate("""
            typedef struct { int hp; const char *name; } enemy;
            typedef struct { rkn_list(int) kept, scores, small, unfit; rkn_list(enemy) enemies, bosses; int *was; } game;
            static void init(game *g) {
                for (int i = 0; i < 20000; i++) rkn_list_push(&g->scores, i < 19000 ? 0 : i); // Sparse in a save.
                rkn_list_push(&g->kept, 1), rkn_list_push(&g->small, 300), rkn_list_push(&g->unfit, 2);
                rkn_list_push(&g->enemies, (enemy){3, "bat"}), rkn_list_push(&g->bosses, (enemy){4, "troll"});
                g->was = g->small.items;
            }""", """
            typedef struct { int hp; const char *name; } enemy;
            typedef struct { const char *name; double hp, rage; } boss;
            RKN_DEFAULT(boss, .rage = 5);
            typedef struct { rkn_list(int) kept; rkn_list(float) scores; rkn_list(uint8_t) small; rkn_list(vec2s) unfit;
                             rkn_list(enemy) enemies; rkn_list(boss) bosses; int *was; } game;
            static void check(game *g) {
                EXPECT(g->scores.count == 20000 && g->small.count == 1 && g->bosses.count == 1 && !g->unfit.count);
                EXPECT(rkn_new_array(int, 4) == g->was);
                rkn_list_push(&g->kept, 0), rkn_list_push(&g->scores, 0.5f), rkn_list_push(&g->small, 0);
                rkn_list_push(&g->unfit, (vec2s){0}), rkn_list_push(&g->enemies, (enemy){0}), rkn_list_push(&g->bosses, (boss){0});
                for (int i = 0; i < 20000; i++) EXPECT(g->scores.items[i] == (i < 19000 ? 0 : i));
                EXPECT(g->kept.items[0] == 1 && g->small.items[0] == 255 && g->enemies.items[0].hp == 3);
                EXPECT(g->bosses.items[0].hp == 4 && g->bosses.items[0].rage == 5);
                SAME(g->bosses.items[0].name, "troll");
            }""", "held 300, which no longer fits", "game.unfit.items pointed to")

    def test_a_list_changes_its_items_along_with_the_lists_in_them(self):
        for boss_loot in ("int", "float"):
            self.migrate("""
                typedef struct { rkn_list(int) loot; } enemy;
                typedef struct { rkn_list(int) kept; rkn_list(enemy) enemies, bosses; } game;
                static void init(game *g) {
                    rkn_list_push(&g->kept, 1), rkn_list_push(&g->enemies, (enemy){0}), rkn_list_push(&g->bosses, (enemy){0});
                    rkn_list_push(&g->enemies.items[0].loot, 2);
                    rkn_list_reserve(&g->bosses.items[0].loot, 64);
                    for (int i = 0; i < 64; i++) rkn_list_push(&g->bosses.items[0].loot, i);
                }""", """
                typedef struct { rkn_list(float) loot; } enemy;
                typedef struct { int rage; rkn_list(%s) loot; } boss;
                typedef struct { rkn_list(int) kept; rkn_list(enemy) enemies; rkn_list(boss) bosses; } game;
                static void check(game *g) {
                    rkn_list_push(&g->kept, 0), rkn_list_push(&g->enemies, (enemy){0}), rkn_list_push(&g->bosses, (boss){0});
                    rkn_list_push(&g->enemies.items[0].loot, 0), rkn_list_push(&g->bosses.items[0].loot, 64);
                    EXPECT(g->enemies.items[0].loot.items[0] == 2 && g->bosses.items[0].loot.count == 65);
                    for (size_t i = 0; i < g->bosses.items[0].loot.count; i++) EXPECT(g->bosses.items[0].loot.items[i] == i);
                }""" % boss_loot)

    def test_a_type_that_is_only_pointed_to_now_still_migrates(self):
        self.migrate("""
            typedef struct { int hp; } boss;
            typedef struct { boss *boss; } game;
            static void init(game *g) { (g->boss = rkn_new(boss))->hp = 9; }""", """
            typedef struct { double rage, hp; } boss;
            typedef struct { boss *boss; } game;
            static void check(game *g) { EXPECT(g->boss->hp == 9 && g->boss->rage == 0); }""")

    def test_components_are_matched_by_name_or_else_by_their_fields(self):
        self.migrate("""
            typedef struct { int hp; } enemy;
            typedef struct { short fuse; } bomb;
            typedef vec2s place, speed;
            typedef struct { rkn_entity it; } game;
            static void init(game *g) {
                g->it = rkn_entity_create();
                rkn_add(g->it, enemy, .hp = 3), rkn_add(g->it, bomb, .fuse = 4);
                rkn_add(g->it, place, .x = 5), rkn_add(g->it, speed, .x = 6);
            }""", """
            typedef struct { char mood; double hp; } enemy;
            typedef struct { short fuse; } mine;
            typedef vec2s place;
            typedef struct { double y, x; } speed;
            typedef struct { rkn_entity it; } game;
            static void check(game *g) {
                EXPECT(rkn_get(g->it, enemy)->hp == 3 && rkn_get(g->it, mine)->fuse == 4);
                EXPECT(rkn_get(g->it, place)->x == 5 && rkn_get(g->it, speed)->x == 6);
            }""", "bomb -> mine")

    def test_memory_from_malloc_is_kept_by_a_reload_and_fails_a_save(self):
        types = "typedef struct { struct { int *path; } enemies[3]; } game;"
        self.build_old(types + """
            int score;
            static const int limit = 3;
            static void init(game *g) { static int calls; calls += limit; *(g->enemies[2].path = malloc(4)) = 5; }""")
        self.build_new(types + """
            int score;
            static const int limit = 3;
            static void init(void) { static int calls; calls += limit; }
            static void check(game *g) { init(); EXPECT(*g->enemies[2].path == 5); free(g->enemies[2].path); }""")
        output = self.assert_checked(self.reload())
        self.assertRegex(output, r"not saved: game.enemies\[2\].path points outside the world.*rkn_new")
        self.assertEqual(output.count("will not migrate, roll back or save"), 1)
        self.assertRegex(output, r"start afresh on each reload: (score, init.calls|init.calls, score);")


class Versions(migrating.Case):
    OLD = """
        typedef struct { int frames; enum { EASY, HARD } mode; char name[8]; struct { int hp; } foes[2], hero; } game;
        static void init(game *g) { *g = (game){120, HARD, "Ada", {{3}, {4}}, {9}}; }"""

    def test_migrate_reads_old_fields_by_name(self):
        self.migrate(self.OLD, """
            typedef struct { float seconds; long total; const char *mode, *who; struct { char x; float hp; } heroes[2]; } game;
            static void migrate(game *g, const rkn_old *old) {
                EXPECT(rkn_old_version(old) == 0 && rkn_old_has(old, "foes[1].hp") && !rkn_old_has(old, "foes[2]"));
                g->seconds = rkn_old_number(old, "frames") / 60;
                for (size_t i = 0; i < rkn_old_count(old, "foes"); i++) g->total += rkn_old_int(old, "foes[%zu].hp", i);
                g->total += rkn_old_int(old, "typo");
                g->mode = rkn_old_text(old, "mode"), g->who = rkn_old_text(old, "name");
                rkn_old_read(old, &g->heroes[1], "hero");
            }
            static void check(game *g) {
                EXPECT(g->seconds == 2 && g->total == 7 && g->heroes[1].hp == 9);
                SAME(g->mode, "HARD");
                SAME(g->who, "Ada");
            }""", 'the old state has no number "typo"', "game.mode was reset", options=".version = 2, .migrate = migrate")

    def test_a_save_from_a_newer_version_is_refused_naming_both(self):
        self.build_old(self.OLD, options=".version = 5")
        self.build_new("typedef struct { int x; } game; static void check(game *g) {}", options=".version = 4")
        self.reload()
        self.assertIn("not loaded: it is from version 5 of the game, and this is version 4", self.load())

    def test_a_fault_in_migrate_leaves_the_old_build_and_its_state(self):
        self.build_old(self.OLD.replace("static void init", "static void unused") + """
            static void init(game *g) { unused(g); }
            static void draw(const game *g) { printf("frames %d\\n", g->frames); }""", options=".draw = draw")
        self.build_new("""
            typedef struct { char big[9000]; float frames; } game;
            static void migrate(game *g, const rkn_old *old) { g->frames = 1; *(volatile int *)0 = 1; }
            static void check(game *g) {}""", options=".version = 1, .migrate = migrate")
        output = self.reload()
        self.assertRegex(output, r"new.c:\d+: null pointer write in migrate\(\)")
        self.assertNotIn("checked", output)
        self.assertEqual({line for line in output.splitlines() if line.startswith("frames")}, {"frames 120"})


class Modules(migrating.Case):
    MODULE = r"""
        #include <rekindle/module.h>
        #include <rekindle/world.h>
        #include <stdio.h>
        typedef struct entry { struct entry *next; ENTRY; } entry;
        typedef struct { entry *cache; rkn_block *clouds; } weather_state;
        typedef struct { CLOUD; } cloud;
        RKN_STATE(weather_state, weather);
        static bool start(void) {
            puts("started");
            weather->clouds = rkn_world_block(.name = "clouds", .type = RKN_TYPE(cloud), .flags = RKN_BLOCK_SINGLE);
            return weather->clouds;
        }
        static void rain(void) { printf("drops %d\n", (int)++((cloud *)weather->clouds->items)->drops); }
        RKN_MODULE("weather", .state = &rkn_state, .start = start, RKN_HOOKS({RKN_PHASE_TICK, -1, rain}));"""

    def test_a_module_restarts_only_if_what_its_state_reaches_has_changed_and_its_blocks_migrate(self):
        self.build_old('typedef struct { int x; } game; static void init(game *g) { rename("next.so", "weather.so"); }')
        for entry, starts in (("int key", 1), ("long key", 2)):
            with self.subTest(entry=entry):
                self.compile(self.MODULE, "weather.so", "-DENTRY=int key", "-DCLOUD=int drops")
                self.compile(self.MODULE, "next.so", f"-DENTRY={entry}", "-DCLOUD=double height, drops")
                output = self.play("old.so", "--set", "modules.start=weather", "--set", "modules.weather=./weather.so",
                                   NEXT=str(self.folder / "weather.so"))
                self.assertEqual(output.count("started\n"), starts, output)
                self.assertIn("drops 2", output)
                self.assertIn("clouds +height, drops int -> double", output)
