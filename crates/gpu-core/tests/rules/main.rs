//! What the compiler accepts and refuses: the borrow rules, the derives and the auto traits.

mod derives;
mod refusals;

use gpu_core::{
    Buffer, Completion, Device, DevicePtr, Download, Error, Event, Graph, Grid, HostGuard,
    HostGuardMut, Kernel, Module, Stream, View, ViewMut,
};
use libtest_mimic::{Arguments, Trial};
use test_needs::Needs;

// Handles, views and futures may move to another thread, and be shared with one.
const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<(Device, Stream, Event, Module, Kernel, Graph, Grid, Error)>();
    shareable::<(Buffer<f32>, View<f32>, ViewMut<f32>, DevicePtr<f32>)>();
    shareable::<(HostGuard<f32>, HostGuardMut<f32>)>();
    shareable::<(Completion, Download<f32>)>();
};

macro_rules! named {
    ($($test:path),+ $(,)?) => { [$((stringify!($test), $test as fn() -> _)),+] };
}

fn main() {
    let refusals = named![
        refusals::memory_that_is_written_has_no_other_borrow,
        refusals::views_guards_and_slices_end_with_their_owners,
        refusals::types_allow_only_valid_values_and_writes_through_mut,
        refusals::a_collection_never_holds_memory_that_a_device_may_use,
        refusals::unchecked_promises_need_unsafe,
        refusals::the_derives_refuse_what_has_no_cpp_counterpart,
        refusals::the_derives_work_under_another_crate_name,
    ];
    let derives = named![
        derives::generic_nested_tuple_and_enum_values_arrive_whole,
        derives::nested_generic_arguments_keep_their_lifetimes_and_offsets,
        derives::a_value_may_point_to_its_own_type,
        derives::a_declared_name_must_be_the_kernels,
        derives::a_wrapper_keeps_the_name_that_its_value_demands,
    ];
    let compiles = Device::open("cpu").and_then(|cpu| cpu.compiler_version()).is_ok();
    let refusals = refusals.map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    let derives = derives.map(|(name, test)| {
        Trial::test(name, move || Ok(test()?)).needs("a C++ compiler", compiles)
    });
    libtest_mimic::run(&Arguments::from_args(), refusals.into_iter().chain(derives).collect())
        .exit();
}
