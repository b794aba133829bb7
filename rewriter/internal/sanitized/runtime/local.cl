/* Each work-item zeroes and poisons its share of local memory. The shadow has room for whole vectors. */
static __msan_inline void __msan_poison_local(local uchar *data, global uchar *shadow, ulong size)
{
    for (ulong at = 16 * __msan_local_index(); at < size; at += 16 * __msan_group_size()) {
        *(global uchar16 *)(shadow + at) = (uchar16)(0xff);
        if (size - at >= 16) vstore16((uchar16)(0), 0, data + at);
        else for (ulong i = at; i < size; i++) data[i] = 0;
    }
}

/* The pattern is the shadow of one element, whose padding is clean. */
static __msan_inline void __msan_poison_padded_local(local uchar *data, global uchar *shadow, ulong size, constant uchar *pattern, ulong period)
{
    for (ulong at = __msan_local_index(); at < size; at += __msan_group_size()) data[at] = 0, shadow[at] = pattern[at % period];
}

static __msan_inline void __msan_await_poisoned(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
