use gpu_core::{Argument, Buffer, Value};

#[derive(Clone, Copy, Value)]
struct Reordered(u8, u32); //~ add `#[repr(C)]`

#[derive(Clone, Copy, Value)]
#[repr(u8)]
enum Tagged { Number(u32) } //~ an enum with fields

#[derive(Clone, Copy, Value)]
enum Sizeless { A, B } //~ give the enum its C++ size

#[derive(Clone, Copy, Value)]
#[repr(u8, align(4))]
enum Aligned { A } //~ remove `align`

#[derive(Clone, Copy, Value)]
#[repr(u8)]
#[r#repr(r#align(4))]
enum RawlyAligned { A } //~ remove `align`

#[derive(Clone, Copy, Value)]
#[repr(C)]
union Either { byte: u8, word: u32 } //~ a union may hold uninitialised bytes

#[derive(Clone, Copy, Value)]
#[gpu(rename = "x")] //~ expected `name = ".."` or `crate = path`
struct UnknownAttribute(u8);

#[derive(Clone, Copy, Value)]
#[gpu(name = 3)] //~ expected string literal
struct NameIsNoString(u8);

#[derive(Clone, Copy, Value)]
#[gpu(name = "a")]
#[gpu(name = "b")] //~ given twice
struct TwoNames(u8);

#[derive(Clone, Copy, Value)]
struct OnField(#[gpu(name = "x")] u8); //~ goes on the type

#[derive(Clone, Copy, Value)]
#[repr(u8)]
enum OnVariant { #[gpu(name = "x")] A } //~ goes on the type

#[derive(Clone, Copy, Value)]
struct HostReference(&'static u8); //~ E0277

#[derive(Value)]
struct NotCopy(u8); //~ Copy

#[derive(Argument)]
enum Choice { A } //~ only a struct that is not packed

#[derive(Argument)]
#[repr(C, packed(2))]
struct Packed(u8, u32); //~ only a struct that is not packed

#[derive(Argument)] //~ E0277
struct Owning(Buffer<f32>); //~ E0277

#[derive(Clone, Copy, Value)]
struct Wrapper<T>(T);

fn generic(stream: &gpu_core::Stream) {
    stream.upload(&[Wrapper(1u8)]);
    stream.upload(&[Wrapper('a')]); //~ E0277
}
