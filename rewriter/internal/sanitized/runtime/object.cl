/* Some SPACE memory. A read or write must fit in readable or writable, which are 0 where it is forbidden. */
typedef struct {
    SPACE uchar *data;
    BESIDE uchar *shadow, *poison;
    BESIDE ushort *origins;
    ulong size, readable, writable;
    uint object, origin;
} __msan_SPACE_object;
