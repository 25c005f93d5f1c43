// Device, host and pool memory, and what pointers say of themselves.

#include "check.h"

static void pointers(CUdeviceptr memory) {
    CUdeviceptr base = 0;
    size_t size = 0;
    OK(cuMemGetAddressRange_v2(&base, &size, memory + 8));
    EXPECT(base == memory && size == BYTES);

    // The bytes after each value must stay as they are.
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED};
    unsigned char values[3][16];
    void* places[] = {values[0], values[1], values[2]};
    memset(values, 0xaa, sizeof values);
    OK(cuPointerGetAttributes(3, names, places, memory));
    SHOW(values);
    unsigned on = 1;
    CUcontext owner = NULL;
    OK(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, memory));
    OK(cuPointerGetAttribute((void*)&owner, CU_POINTER_ATTRIBUTE_CONTEXT, memory));
    EXPECT(owner == context);
    FAILS(cuPointerGetAttribute(&on, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)&size));

    CUipcMemHandle handle = {0};
    MAY(cuIpcGetMemHandle(&handle, memory));
    VARIES(handle);
    // A real driver does not let a process open its own.
    MAY(cuIpcOpenMemHandle_v2(&base, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    VARIES(base);
    MAY(cuIpcCloseMemHandle(is_exact ? base : 0));
}

static void mapped(int* host, bool has_same_address) {
    CUdeviceptr on_device = 0;
    void* on_host = NULL;
    if (has_same_address) {
        count_from(host, COUNT, 5);
        OK(launch_add((CUdeviceptr)host, 1, stream));
        OK(cuStreamSynchronize(stream));
        EXPECT(counts_from(host, COUNT, 6));
    }
    OK(cuMemHostGetDevicePointer_v2(&on_device, host, 0));
    OK(cuPointerGetAttribute((void*)&on_host, CU_POINTER_ATTRIBUTE_HOST_POINTER, on_device + 4));
    EXPECT(on_host == host + 1);
    const CUdeviceptr both[] = {on_device, (CUdeviceptr)host};
    for (int at = 0; at < 2; at++) {
        CUdeviceptr start = 0;
        OK(cuPointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, both[at] + 4));
        EXPECT(start == both[at]);
    }
    for (int round = 0; round < 2; round++) {
        count_from(host, COUNT, 100);
        OK(launch_add(on_device, 7, stream));
        OK(cuStreamSynchronize(stream));
        EXPECT(counts_from(host, COUNT, 107));
    }
}

static void host_memory(void) {
    int *plain = NULL, *other = NULL;
    unsigned flags = 0;
    OK(cuMemAllocHost_v2((void**)&plain, BYTES));
    for (unsigned asked = 0; asked < 8; asked++) {
        // The driver cuts a small one out of an earlier block, and then reports that block's flags.
        OK(cuMemHostAlloc((void**)&other, 4U << 20U, asked));
        OK(cuMemHostGetFlags(&flags, other));
        SHOW(flags);
        OK(cuMemFreeHost(other));
    }
    mapped(plain, true);
    FAILS(cuMemHostRegister_v2(plain, BYTES, 0));
    FAILS(cuMemFreeHost(&flags));
    OK(cuMemFreeHost(plain));

    static int own[COUNT + 2];
    own[0] = own[COUNT + 1] = -1;
    for (unsigned asked = 0; asked < 4; asked++) {
        OK(cuMemHostRegister_v2(own + 1, BYTES, asked));
        OK(cuMemHostGetFlags(&flags, own + 1));
        SHOW(flags);
        OK(cuMemHostUnregister(own + 1));
    }
    OK(cuMemHostRegister_v2(own + 1, BYTES, CU_MEMHOSTREGISTER_DEVICEMAP));
    FAILS(cuMemHostRegister_v2(own + 1, BYTES, 0));
    mapped(own + 1, false);
    OK(cuMemHostUnregister(own + 1));
    FAILS(cuMemHostUnregister(own + 1));
    EXPECT(own[0] == -1 && own[COUNT + 1] == -1);
}

static void pools(void) {
    CUmemLocation here = {CU_MEM_LOCATION_TYPE_DEVICE, device};
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = here};
    CUmemoryPool usual = NULL, pool = NULL, chosen = NULL;
    OK(cuDeviceGetDefaultMemPool(&usual, device));
    OK(cuMemPoolCreate(&pool, &properties));
    OK(cuDeviceSetMemPool(device, pool));
    OK(cuDeviceGetMemPool(&chosen, device));
    VARIES(chosen);

    cuuint64_t threshold = 1ULL << 33U, got[2] = {7, 7};
    int reuse = 0, flag[2] = {7, 7};
    OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
    OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, got));
    OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, &reuse));
    OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, flag));
    EXPECT(got[0] == threshold && got[1] == 7 && flag[0] == 0 && flag[1] == 7);
    CUmemAccessDesc access = {here, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    OK(cuMemPoolSetAccess(pool, &access, 1));
    OK(cuMemPoolGetAccess(&access.flags, pool, &here));
    SHOW(access.flags);

    CUdeviceptr first = 0, second = 0;
    int value = 0;
    OK(cuMemAllocAsync(&first, BYTES, stream));
    OK(cuMemAllocFromPoolAsync(&second, BYTES, usual, stream));
    OK(cuMemsetD32Async(second, 42, COUNT, stream));
    OK(cuMemcpyDtoHAsync_v2(&value, second + 8, sizeof value, stream));
    OK(cuMemFreeAsync(first, stream));
    OK(cuMemFreeAsync(second, stream));
    OK(cuStreamSynchronize(stream));
    EXPECT(value == 42);
    OK(cuMemPoolTrimTo(pool, 4096));
    OK(cuDeviceSetMemPool(device, usual));
    OK(cuMemPoolDestroy(pool));
}

void memory(void) {
    size_t available = 0, total = 0;
    CUdeviceptr memory = counting(), huge = 0;
    OK(cuMemGetInfo_v2(&available, &total));
    VARIES(available), SHOW(total);
    FAILS(cuMemAlloc_v2(&huge, 1ULL << 50U));
    FAILS(cuMemAlloc_v2(&huge, 0));
    pointers(memory);
    OK(cuMemFree_v2(memory));
    FAILS(cuMemFree_v2(memory));
    host_memory();
    pools();
}
