// flags: --std CL2.0
#define CAS(success, failure) atomic_compare_exchange_strong_explicit(a, &expected, 1, success, failure)
kernel void orders(global atomic_int *a, global atomic_flag *flag, memory_order unknown)
{
    int expected = 0;
    atomic_load_explicit(a, memory_order_acquire);
    atomic_load_explicit(a, unknown);
    atomic_load_explicit(a, memory_order_release); // expect: error memory-order
    atomic_load_explicit(a, memory_order_acq_rel, memory_scope_device); // expect: error memory-order
    atomic_load_explicit(a, 9); // expect: error memory-order
    atomic_store_explicit(a, 1, memory_order_release);
    atomic_store_explicit(a, 1, memory_order_acquire); // expect: error memory-order
    atomic_flag_clear_explicit(flag, memory_order_acq_rel); // expect: error memory-order
    atomic_fetch_add_explicit(a, 1, memory_order_acq_rel);
    CAS(memory_order_acq_rel, memory_order_acquire);
    CAS(memory_order_release, memory_order_relaxed);
    CAS(unknown, memory_order_seq_cst);
    CAS(memory_order_seq_cst, memory_order_release); // expect: error memory-order
    CAS(memory_order_relaxed, memory_order_acquire); // expect: error memory-order
    CAS(memory_order_acq_rel, memory_order_seq_cst); // expect: error memory-order
}
