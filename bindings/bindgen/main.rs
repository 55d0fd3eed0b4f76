//! Runs wasm-bindgen in the very version that Cargo.lock gives the module, with nothing to install.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("native").typescript(true).remove_name_section(true);
    Ok(bindgen.web(true)?.generate(folder)?)
}
