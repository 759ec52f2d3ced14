/* What the fake driver libraries share: the spec named by FAKE_SPEC (see
 * ../spec.go). A setting named after a function makes that function return a
 * code, or hang, crash, exit or print, for the host or for one GPU. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX 256
typedef struct { int n; char *key[128], *value[128]; } line;
static line host, gpus[MAX], migs[MAX];
static int ngpus, nmigs;

static const char *get(const line *l, const char *key) {
  for (int i = 0; i < l->n; i++)
    if (!strcmp(l->key[i], key)) return l->value[i];
  return NULL;
}
static const char *text(const line *l, const char *key) { return get(l, key) ? get(l, key) : ""; }
static int is(const line *l, const char *key, const char *value) { return !strcmp(text(l, key), value); }
static long long num(const line *l, const char *key) { return strtoll(text(l, key), NULL, 0); }
static long long num_or(const line *l, const char *key, long long usual) { return get(l, key) ? num(l, key) : usual; }
static unsigned long long mib(const line *l, const char *key) { return (unsigned long long)num(l, key) << 20; }
static unsigned vendor_id(const line *g) { return strtoul(text(g, "id"), NULL, 16); }
static unsigned device_id(const line *g) { return get(g, "id") ? strtoul(text(g, "id") + 5, NULL, 16) : 0; }

typedef struct { unsigned domain, bus, device, function; } address;
static address pci(const line *g) {
  address a = {0};
  sscanf(text(g, "pci"), "%x:%x:%x.%x", &a.domain, &a.bus, &a.device, &a.function);
  return a;
}

static void uuid_bytes(const line *g, void *out) {
  const char *s = get(g, "uuid") ? text(g, "uuid") + 4 : "";
  for (int i = 0; i < 16 && *s; i++, s += 2) {
    unsigned byte;
    if (*s == '-') s++;
    sscanf(s, "%2x", &byte);
    ((unsigned char *)out)[i] = byte;
  }
}

static int luid_bytes(const line *g, void *out) {
  uint64_t luid = num(g, "luid");
  memcpy(out, &luid, 8);
  return luid != 0;
}

/* Collects the GPUs of one vendor that this process may open. */
static int gpus_of(unsigned vendor, line **out) {
  int n = 0;
  for (int i = 0; i < ngpus; i++)
    if (vendor_id(&gpus[i]) == vendor && !get(&gpus[i], "not_passed") && !get(&gpus[i], "unlisted") && !is(&gpus[i], "driver", "vfio-pci") &&
        !is(&gpus[i], "driver", "nouveau")) out[n++] = &gpus[i];
  return n;
}

/* The file named by FAKE_CALLS gets a line for each call. */
static void note_call(const char *call) {
  FILE *log = getenv("FAKE_CALLS") ? fopen(getenv("FAKE_CALLS"), "a") : NULL;
  if (log) { fprintf(log, "%s\n", call); fclose(log); }
}

static int inject(const line *l, const char *function) {
  note_call(function);
  const char *what = text(l, function);
  if (!strcmp(what, "hang")) for (;;) sleep(1000);
  if (!strncmp(what, "slow", 4)) sleep(what[4] ? atoi(what + 4) : 1); /* slow24 takes 24 s */
  if (!strcmp(what, "crash")) *(volatile int *)0 = 0;
  if (!strcmp(what, "exit")) exit(0);
  if (!strcmp(what, "print")) { puts("{\"chatter\": on stdout"); fflush(stdout); fputs("chatter on stderr\n", stderr); }
#ifndef _WIN32
  if (!strcmp(what, "fork") && fork() == 0) for (;;) sleep(1000);
#endif
  return (int)strtol(what, NULL, 0);
}
#define INJECT(l) do { int code = inject((const line *)(l), __func__); if (code) return code; } while (0)

/* With once=1 on the host, a library that is started twice in one process ends it. */
static void note_start(void) {
  static int starts;
  if (starts++ && get(&host, "once")) abort();
}

/* With joined=FILE on the host, the GPUs are still joining the NVLink fabric until that file exists. */
static int is_joining(void) { return get(&host, "joined") && access(text(&host, "joined"), F_OK); }

/* The count-then-array convention of Vulkan and Level Zero. */
#define ENUMERATE(count, array, n, fill) do { \
    if (array) { for (uint32_t i = 0; i < (uint32_t)(n) && i < *(count); i++) { fill; } } \
    if (!(array) || *(count) > (uint32_t)(n)) *(count) = (n); \
  } while (0)

static void read_spec(void) {
  host.n = 0;
  while (ngpus) gpus[--ngpus].n = 0;
  while (nmigs) migs[--nmigs].n = 0;
  FILE *f = getenv("FAKE_SPEC") ? fopen(getenv("FAKE_SPEC"), "r") : NULL;
  char row[16384];
  while (f && fgets(row, sizeof row, f)) {
    char *word = strtok(strdup(row), " \r\n");
    if (!word) continue;
    line *l = !strcmp(word, "host") ? &host : !strcmp(word, "mig") ? &migs[nmigs++] : &gpus[ngpus++];
    while ((word = strtok(NULL, " \r\n"))) {
      char *value = strchr(word, '=');
      *value++ = 0;
      for (char *c = value; *c; c++) if (*c == '+') *c = ' ';
      l->key[l->n] = word;
      l->value[l->n++] = value;
    }
  }
  if (f) fclose(f);
}

/* The file named by FAKE_LOG gets a line for each load. */
__attribute__((constructor)) static void load(void) {
  FILE *log = getenv("FAKE_LOG") ? fopen(getenv("FAKE_LOG"), "a") : NULL;
  if (log) { fprintf(log, "%s %d\n", LIBRARY, (int)getpid()); fclose(log); }
  read_spec();
}

/* Above any that Linux gives out, so that a listed process is never a real one. */
#define NO_SUCH_PID 5000000
