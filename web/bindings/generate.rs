//! Writes the JavaScript side of a module: `generate MODULE FOLDER`.
//!
//! The `wasm-bindgen` command does the same, but takes minutes to build, and its version would not be
//! locked to the crate's.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module, folder] = &arguments[..] else { return Err("give a module and a folder".into()) };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(module).out_name("native").web(true)?.typescript(true);
    bindings.remove_name_section(true).remove_producers_section(true);
    Ok(bindings.omit_default_module_path(true).generate(folder)?)
}
