/* An origin is kept for each byte, and means something only where the shadow is set. 0 stands for the object's own. */
static uint __msan_origin_in_SPACE(SPACE const ushort *origins, ulong shadow, uint own)
{
    if (shadow == 0) return own;
    uint origin = origins[(63 - clz(shadow & -shadow)) / 8];
    return origin ? origin : own;
}

static __msan_rare void __msan_spread_origin_in_SPACE(SPACE ushort *origins, ulong shadow, uint origin)
{
    for (; shadow != 0; shadow >>= 8) *origins++ = (ushort)origin;
}

static void __msan_set_origin_in_SPACE(SPACE ushort *origins, ulong shadow, uint origin)
{
    if (shadow != 0) __msan_spread_origin_in_SPACE(origins, shadow, origin);
}
