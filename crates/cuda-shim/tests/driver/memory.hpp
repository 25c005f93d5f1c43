// Memory, copies and fills. Device memory is host memory at low addresses.

#pragma once

#include <sys/mman.h>

#include "work.hpp"

struct Range {
    uint64_t start;
    size_t bytes;
    CUcontext context;
    unsigned flags;
    bool is_host, is_registered;
};

struct Array {
    uint64_t start;
    size_t pitch, height;
};

constexpr uint64_t DEVICE = 0x200000000, DEVICE_BYTES = 1U << 30U;

inline std::map<uint64_t, Range> ranges;
inline std::map<CUarray, Array> arrays;

inline Range* range_at(uint64_t address) {
    auto after = ranges.upper_bound(address);
    if (after == ranges.begin()) return nullptr;
    Range& range = (--after)->second;
    return address - range.start < range.bytes ? &range : nullptr;
}

inline CUresult allocate(CUdeviceptr* out, size_t bytes) {
    static char* next =
        static_cast<char*>(mmap(at<void>(DEVICE), DEVICE_BYTES, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    if (!current()) return CUDA_ERROR_INVALID_CONTEXT;
    if (!bytes) return INVALID;
    if (bytes > DEVICE + DEVICE_BYTES - uint64_t(next)) return CUDA_ERROR_OUT_OF_MEMORY;
    *out = uint64_t(next), next += (bytes + 511) / 256 * 256;
    return ranges[*out] = {*out, bytes, current(), 0, false, false}, OK;
}

inline CUresult pin(void* start, size_t bytes, unsigned flags, bool is_registered) {
    if (Range* other = range_at(uint64_t(start)))
        return other->is_registered ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED : INVALID;
    return ranges[uint64_t(start)] = {uint64_t(start), bytes, current(),
                                      flags,           true,  is_registered},
           OK;
}

inline CUresult release(uint64_t start, CUresult otherwise = INVALID) {
    return drain(), ranges.erase(start) ? OK : otherwise;
}

inline CUresult pointer_attribute(void* out, CUpointer_attribute which, uint64_t address) {
    Range* range = range_at(address);
    if (!range) return INVALID;
    auto give = [&](auto value) { return *static_cast<decltype(value)*>(out) = value, OK; };
    switch (which) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return give(range->context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return give(range->is_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return give(address);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return give(range->start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        return give(range->bytes);
    default:
        return give(false);
    }
}

inline CUresult create(CUarray* out, size_t width, size_t height, size_t depth) {
    Array& array = arrays[*out = fresh<CUarray>()];
    CUdeviceptr start = 0;
    array.pitch = 4 * width, array.height = std::max<size_t>(height, 1);
    CUresult status = allocate(&start, array.pitch * array.height * std::max<size_t>(depth, 1));
    return array.start = start, status;
}

// One side of a copy, from its first byte.
struct Side {
    uint64_t start;
    size_t pitch, slice;

    Side(CUdeviceptr address) : start(address), pitch(0), slice(0) {}
    Side(const void* address) : Side(CUdeviceptr(address)) {}
    Side(CUarray array, size_t offset) : Side(CUdeviceptr(arrays[array].start + offset)) {}
    Side(CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, size_t x, size_t y,
         size_t z, size_t bytes, size_t rows)
        : start(type == CU_MEMORYTYPE_HOST ? uint64_t(host) : device), pitch(bytes) {
        if (type == CU_MEMORYTYPE_ARRAY)
            start = arrays[array].start, pitch = arrays[array].pitch, rows = arrays[array].height;
        slice = pitch * rows, start += x + y * pitch + z * slice;
    }
};

struct Copy {
    Side to, from;
    size_t width, height = 1, depth = 1;

    bool fits(const Side& side) const {
        Range* range = range_at(side.start);
        size_t span = (depth - 1) * side.slice + (height - 1) * side.pitch + width;
        if (!side.start || (height > 1 && side.pitch < width)) return false;
        return !range || span <= range->start + range->bytes - side.start;
    }

    void operator()() const {
        for (size_t z = 0; z < depth; z++)
            for (size_t y = 0; y < height; y++)
                memcpy(at<char>(to.start + z * to.slice + y * to.pitch),
                       at<char>(from.start + z * from.slice + y * from.pitch), width);
    }

    // As on a real driver, pageable memory is not used once the call has returned.
    CUresult on(CUstream stream) const {
        if (!fits(to) || !fits(from)) return INVALID;
        bool is_pageable = !range_at(to.start) || !range_at(from.start);
        CUresult status = enqueue(stream, *this);
        return is_pageable && !captures.count(stream) ? drain() : status;
    }

    CUresult now() const { return on(nullptr) ? INVALID : drain(); }
};

template <class Box> Copy box(const Box* it) {
    size_t from[2] = {0, 0}, to[2] = {0, 0}, depth = 1;
    if constexpr (!std::is_same_v<Box, CUDA_MEMCPY2D>)
        from[0] = it->srcZ, from[1] = it->srcHeight, to[0] = it->dstZ, to[1] = it->dstHeight,
        depth = it->Depth;
    return {{it->dstMemoryType, it->dstHost, it->dstDevice, it->dstArray, it->dstXInBytes, it->dstY,
             to[0], it->dstPitch, to[1]},
            {it->srcMemoryType, it->srcHost, it->srcDevice, it->srcArray, it->srcXInBytes, it->srcY,
             from[0], it->srcPitch, from[1]},
            it->WidthInBytes,
            it->Height,
            depth};
}

template <class T>
CUresult set(CUdeviceptr start, size_t pitch, T value, size_t width, size_t height,
             CUstream stream = nullptr) {
    if (start % sizeof value) return INVALID;
    return enqueue(stream, [=] {
        for (size_t y = 0; y < height; y++) std::fill_n(at<T>(start + y * pitch), width, value);
    });
}

ON(cuMemAlloc_v2)(auto out, auto bytes) { return allocate(out, bytes); };
ON(cuMemAllocAsync)(auto out, auto bytes, auto) { return allocate(out, bytes); };
ON(cuMemAllocFromPoolAsync)(auto out, auto bytes, auto...) { return allocate(out, bytes); };
ON(cuMemAllocPitch_v2)(auto out, auto pitch, auto width, auto height, auto) {
    return allocate(out, (*pitch = (width + 511) / 512 * 512) * height);
};
ON(cuMemFree_v2)(auto start) { return release(start); };
ON(cuMemGetAddressRange_v2)(auto start, auto bytes, auto inside) {
    Range* range = range_at(inside);
    return range ? (*start = range->start, *bytes = range->bytes, OK) : CUDA_ERROR_NOT_FOUND;
};
ON(cuMemAllocHost_v2)(auto out, auto bytes) {
    return pin(*out = calloc(bytes, 1), bytes, 0, false);
};
ON(cuMemHostAlloc)(auto out, auto bytes, auto flags) {
    return pin(*out = calloc(bytes, 1), bytes, flags, false);
};
ON(cuMemHostRegister_v2)(auto start, auto bytes, auto flags) {
    return pin(start, bytes, flags, true);
};
ON(cuMemFreeHost)(auto start) { return release(uint64_t(start)); };
ON(cuMemHostUnregister)(auto start) {
    return release(uint64_t(start), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
};
ON(cuMemHostGetFlags)(auto flags, auto inside) {
    return *flags = range_at(uint64_t(inside))->flags | CU_MEMHOSTALLOC_DEVICEMAP, OK;
};
// As on an H100, the border's colour is left as it is.
ON(cuTexObjectGetTextureDesc)(auto out, auto) { return out->addressMode[1] = {}, OK; };
ON(cuMemHostGetDevicePointer_v2)(auto out, auto inside, auto) {
    return range_at(*out = uint64_t(inside)) ? OK : INVALID;
};
ON(cuPointerGetAttribute)(auto... all) { return pointer_attribute(all...); };
ON(cuPointerGetAttributes)(auto count, auto names, auto places, auto address) {
    for (unsigned index = 0; index < count; index++)
        note(names[index]), pointer_attribute(places[index], names[index], address);
    return OK;
};
ON(cuPointerSetAttribute)(auto value, auto...) { return note_bytes(value, 4), OK; };

inline uint64_t pool_attributes[16];
inline size_t size_of(CUmemPool_attribute which) {
    return which >= CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? 8 : 4;
}
ON(cuMemPoolSetAttribute)(auto, auto which, auto value) {
    return memcpy(&pool_attributes[which], value, size_of(which)), OK;
};
ON(cuMemPoolGetAttribute)(auto, auto which, auto value) {
    return memcpy(value, &pool_attributes[which], size_of(which)), OK;
};
ON(cuArrayCreate_v2)(auto out, auto it) { return create(out, it->Width, it->Height, 1); };
ON(cuArray3DCreate_v2)(auto out, auto it) { return create(out, it->Width, it->Height, it->Depth); };

#define LINE(now_symbol, queued_symbol)                                                     \
    ON(now_symbol)(auto to, auto from, auto bytes) { return Copy{to, from, bytes}.now(); }; \
    ON(queued_symbol)(auto to, auto from, auto bytes, auto on) {                            \
        return Copy{to, from, bytes}.on(on);                                                \
    }
#define BOX(now_symbol, queued_symbol)                 \
    ON(now_symbol)(auto it) { return box(it).now(); }; \
    ON(queued_symbol)(auto it, auto stream) { return box(it).on(stream); }
#define FILL(bits)                                                         \
    ON(cuMemsetD##bits##_v2)(auto to, auto value, auto count) {            \
        return set(to, 0, value, count, 1);                                \
    };                                                                     \
    ON(cuMemsetD##bits##Async)(auto to, auto value, auto count, auto on) { \
        return set(to, 0, value, count, 1, on);                            \
    };                                                                     \
    ON(cuMemsetD2D##bits##_v2)(auto... all) { return set(all...); };       \
    ON(cuMemsetD2D##bits##Async)(auto... all) { return set(all...); }

LINE(cuMemcpy, cuMemcpyAsync);
LINE(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2);
LINE(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2);
LINE(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2);
BOX(cuMemcpy2D_v2, cuMemcpy2DAsync_v2);
BOX(cuMemcpy3D_v2, cuMemcpy3DAsync_v2);
BOX(cuMemcpy3DPeer, cuMemcpy3DPeerAsync);
FILL(8);
FILL(16);
FILL(32);
ON(cuMemcpy2DUnaligned_v2)(auto it) { return box(it).now(); };
ON(cuMemcpyPeer)(auto to, auto, auto from, auto, auto bytes) {
    return Copy{to, from, bytes}.now();
};
ON(cuMemcpyPeerAsync)(auto to, auto, auto from, auto, auto bytes, auto on) {
    return Copy{to, from, bytes}.on(on);
};
ON(cuMemcpyHtoA_v2)(auto to, auto x, auto from, auto bytes) {
    return Copy{{to, x}, from, bytes}.now();
};
ON(cuMemcpyDtoA_v2)(auto to, auto x, auto from, auto bytes) {
    return Copy{{to, x}, from, bytes}.now();
};
ON(cuMemcpyAtoH_v2)(auto to, auto from, auto x, auto bytes) {
    return Copy{to, {from, x}, bytes}.now();
};
ON(cuMemcpyAtoD_v2)(auto to, auto from, auto x, auto bytes) {
    return Copy{to, {from, x}, bytes}.now();
};
ON(cuMemcpyAtoA_v2)(auto to, auto x, auto from, auto y, auto bytes) {
    return Copy{{to, x}, {from, y}, bytes}.now();
};
ON(cuMemcpyHtoAAsync_v2)(auto to, auto x, auto from, auto bytes, auto on) {
    return Copy{{to, x}, from, bytes}.on(on);
};
ON(cuMemcpyAtoHAsync_v2)(auto to, auto from, auto x, auto bytes, auto on) {
    return Copy{to, {from, x}, bytes}.on(on);
};
