// Buses. One gets a record when the game first changes it; the player's volumes are settings.
#include "state.h"

#include <rekindle/config.h>

#include <math.h>

static const char *or_master(const char *name) { return name ? name : "master"; }

// The bus, or else the first free record; NULL if there is neither.
static bus *find(const char *name) {
    for (bus *each = sound->desk->buses; each < sound->desk->buses + MAX_BUSES; each++)
        if (!each->name || rkn_equal_nocase(each->name, or_master(name))) return each;
    return NULL;
}

static bus read_bus(const char *name) {
    const bus *found = find(name);
    return found && found->name ? *found : (bus){.volume = 1};
}

static bus *find_to_change(const char *name) {
    if (!may_change()) return NULL;
    bus *found = find(name);
    if (!found)
        (void)rkn_refuse("cannot add the bus \"%s\": there are %d already", or_master(name), MAX_BUSES);
    if (found && !found->name) *found = (bus){.name = rkn_intern(or_master(name)), .volume = 1};
    return found;
}

float bus_volume(const char *name) { return read_bus(name).volume; }
bool bus_muted(const char *name) { return read_bus(name).muted; }
bool bus_paused(const char *name) { return read_bus(name).paused; }

void bus_set_volume(const char *name, float volume) {
    bus *self = find_to_change(name);
    if (self) self->volume = clamp(volume, 0, MAX_VOLUME);
}

void bus_set_muted(const char *name, bool muted) {
    bus *self = find_to_change(name);
    if (self) self->muted = muted;
}

void bus_set_paused(const char *name, bool paused) {
    bus *self = find_to_change(name);
    if (self) self->paused = paused;
}

static const char *setting_key(const char *name) { return rkn_intern_printf("volume.%s", or_master(name)); }

float bus_setting(const char *name) {
    const char *text = rkn_config_text(setting_key(name));
    return *text ? clamp((float)rkn_parse_number(text, NULL), 0, 1) : 1;
}

// In hundredths, so that a slider that is dragged, or passed in every step, seldom writes the file.
void bus_store_setting(const char *name, float volume) {
    long wanted = lroundf(clamp(volume, 0, 1) * 100);
    if (wanted != lroundf(bus_setting(name) * 100))
        rkn_config_store(setting_key(name), rkn_intern_printf("%ld.%02ld", wanted / 100, wanted % 100));
}
