// The decoder alone, where sox is no judge.
#include <engine.h>

// After the public headers, whose names these reuse.
#include "../../../modules/sound/decoder.h"
#include "../../../modules/sound/state.h"

#include <math.h>
#include <stdio.h>

sound_state *sound = &(sound_state){0};

// A FLAC file carries the MD5 of its samples.
static void a_flac_file_of_12_bits_gives_the_samples_that_it_was_made_from(void **unused) {
    char mount[1024];
    snprintf(mount, sizeof mount, "mounts.asset=%s", corpus_path("audio/flac-testbench"));
    engine_start(mount);
    sound->opening = rkn_lock_create();
    decoder file;
    assert_true(decoder_open(&file, "22 - 12 bit per sample.flac"));
    uint8_t digest[16];
    assert_int_equal(rkn_reader_read(file.reader, 26, digest, sizeof digest), sizeof digest);
    const char *command = "md5sum | grep -q ";
    for (size_t i = 0; i < sizeof digest; i++) command = rkn_intern_printf("%s%02x", command, digest[i]);

    FILE *judge = popen(command, "w"); // NOLINT(cert-env33-c): the test makes the command.
    for (float frame[2]; decoder_read(&file, frame, 1);)
        fwrite((int16_t[]){(int16_t)lroundf(frame[0] * 2048), (int16_t)lroundf(frame[1] * 2048)}, 2, 2,
               judge);
    assert_int_equal(pclose(judge), 0);
    decoder_close(&file);
    rkn_lock_destroy(sound->opening);
}

TESTS(cmocka_unit_test(a_flac_file_of_12_bits_gives_the_samples_that_it_was_made_from))
