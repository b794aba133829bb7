// What the Go side and the C side of the library share.

#include <stddef.h>
#include <stdint.h>

enum { MAX_ENTRIES = 150, MAX_WORDS = 14, STACK_DEPTH = 12, PYTHON_ROOM = 4096 };

// What C must know of an entry point without asking Go.
struct entry {
    uint8_t words, needs_stack, returns_pointer, has_error_code;
};

// One call. Go sets result, and failure if the call is worth a finding.
struct frame {
    uintptr_t index, words[MAX_WORDS], stack[STACK_DEPTH], result, failure;
    char *python;
    size_t python_size;
};

struct entry *entry_at(int index);
uintptr_t dispatch_table(void);

uintptr_t allocate_zeroed(size_t size);
void free_allocated(uintptr_t memory);
void call_host(uintptr_t function, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d);
int is_in_host_call(void);
void print_bytes(const void *bytes, size_t size);

void find_python(void);
// Writes each frame of this thread as LINE:FILE and a zero byte, innermost first, and returns the size of that.
size_t python_stack(char *text, size_t room);
