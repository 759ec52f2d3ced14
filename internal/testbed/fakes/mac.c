/* A stand-in for libobjc, Metal and IOKit, so that the Metal probe's real calls run on Linux.
 * Like the real runtime, it ends the process when an object gets a message that its class does not know.
 *
 *   mem              the working set
 *   type=integrated  it has unified memory; low_power=1 and headless=1 are the other two flags
 *   used, load       the MiB in use and the percent in its statistics; without either, it has none
 *   odd=1            those are strings, and not numbers
 *   programs=NAME:G|-:0:PID,...   its user clients, of which those with - have given it no work
 *   sandbox=1        of the host: only the default device is offered
 */
#define LIBRARY "metal"
#include "scenario.h"

typedef struct object {
  const char *class, *text;
  uint64_t number; /* an NSNumber's, or how many items a collection has */
  const char *keys[4];
  struct object *items[MAX];
  line *g;
} object;

static object *make(object o) { return memcpy(malloc(sizeof o), &o, sizeof o); }
static object *string(const char *s) { return make((object){"NSString", strdup(s)}); }
static object *number(uint64_t n) { return make((object){"NSNumber", .number = n}); }
static object *put(object *collection, const char *key, object *item) {
  if (key) collection->keys[collection->number] = key;
  collection->items[collection->number++] = item;
  return collection;
}

const char *sel_registerName(const char *name) { return strdup(name); }
object *objc_getClass(const char *name) { return make((object){"Class", strdup(name)}); }

#define FIRST_ID 0x100000500
#define ON(name, message) if (!strcmp(self->class, name) && !strcmp(selector, message))
#define BOOL(value) (0xab00 | !!(value)) /* only the low byte is defined */
uintptr_t objc_msgSend(object *self, const char *selector, uintptr_t argument) {
  if (!self || !strcmp(selector, "release")) return 0;
  if (!strcmp(selector, "isKindOfClass:")) return BOOL(!strcmp(self->class, ((object *)argument)->text));
  ON("Class", "new") return (uintptr_t)make((object){self->text});
  ON("Class", "stringWithUTF8String:") return (uintptr_t)string((char *)argument);
  ON("NSString", "UTF8String") return (uintptr_t)self->text;
  ON("NSNumber", "unsignedLongLongValue") return self->number;
  ON("NSArray", "count") return self->number;
  ON("NSArray", "objectAtIndex:") return (uintptr_t)self->items[argument];
  ON("NSDictionary", "objectForKey:") {
    for (uint64_t i = 0; i < self->number; i++)
      if (!strcmp(self->keys[i], ((object *)argument)->text)) return (uintptr_t)self->items[i];
    return 0;
  }
  ON("MTLDevice", "name") return (uintptr_t)string(text(self->g, "name"));
  ON("MTLDevice", "registryID") return FIRST_ID + (self->g - gpus);
  ON("MTLDevice", "recommendedMaxWorkingSetSize") return mib(self->g, "mem");
  ON("MTLDevice", "hasUnifiedMemory") return BOOL(is(self->g, "type", "integrated"));
  ON("MTLDevice", "isLowPower") return BOOL(get(self->g, "low_power"));
  ON("MTLDevice", "isHeadless") return BOOL(get(self->g, "headless"));
  abort();
}

object *MTLCreateSystemDefaultDevice(void) { return ngpus ? make((object){"MTLDevice", .g = gpus}) : NULL; }
object *MTLCopyAllDevices(void) {
  inject(&host, __func__);
  object *all = make((object){"NSArray"});
  for (int i = 0; i < ngpus && !get(&host, "sandbox"); i++) put(all, NULL, make((object){"MTLDevice", .g = &gpus[i]}));
  return all;
}

/* An accelerator's handle is its place in the spec plus one. Its clients' count on from CLIENTS. */
#define CLIENTS 1000
static const char *clients[MAX];
static unsigned nclients, next_client;

object *IORegistryEntryIDMatching(uint64_t id) { return number(id); }
unsigned IOServiceGetMatchingService(unsigned port, object *matching) { return matching->number - FIRST_ID + 1; }
int IOObjectRelease(unsigned handle) { return 0; }
int IORegistryEntryGetChildIterator(unsigned handle, const char *plane, unsigned *iterator) {
  INJECT(&gpus[handle - 1]);
  if (strcmp(plane, "IOService")) abort();
  nclients = next_client = 0;
  for (const char *s = text(&gpus[handle - 1], "programs"); *s; s += strcspn(s, ","), s += *s == ',') clients[nclients++] = s;
  *iterator = CLIENTS - 1;
  return 0;
}
unsigned IOIteratorNext(unsigned iterator) { return next_client < nclients ? CLIENTS + next_client++ : 0; }

static object *statistics(line *g) {
  object *all = make((object){"NSDictionary"});
  const char *used = is(g, "type", "integrated") ? "In use system memory" : "inUseVidMemoryBytes";
  if (get(g, "used")) put(all, used, get(g, "odd") ? string("") : number(mib(g, "used")));
  if (get(g, "load")) put(all, "Device Utilization %", get(g, "odd") ? string("") : number(num(g, "load")));
  return all->number ? all : NULL;
}

object *IORegistryEntryCreateCFProperty(unsigned handle, object *key, void *allocator, unsigned options) {
  if (handle < CLIENTS) return strcmp(key->text, "PerformanceStatistics") ? NULL : statistics(&gpus[handle - 1]);
  char name[64], sort, creator[96];
  unsigned pid;
  sscanf(clients[handle - CLIENTS], "%63[^:]:%c:%*u:%u", name, &sort, &pid);
  snprintf(creator, sizeof creator, "pid %u, %.16s", pid, name);
  if (!strcmp(key->text, "IOUserClientCreator")) return string(creator);
  object *queues = make((object){"NSArray"});
  if (sort != '-') put(queues, NULL, put(make((object){"NSDictionary"}), "accumulatedGPUTime", number(1000)));
  return strcmp(key->text, "AppUsage") ? NULL : queues;
}
