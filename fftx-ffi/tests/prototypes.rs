//! The interfaces by which the Fortran module calls C are those of `include/fftx.h`. `FFTX_BLESS=1` rewrites them.

use std::path::Path;

const OPENING: &str = "\
! The functions of fftx.h, with c_ in place of fftx_. Strings end with a NUL, and handles are addresses.
! Generated. Refresh it with `FFTX_BLESS=1 cargo test -p fftx-ffi`.
module fftx_prototypes
  use fftx_abi
  implicit none

  interface
";

/// C does not tell a pointer to one value from a list. These arguments are lists, as are all constant numbers.
const LISTS: [&str; 4] = ["entries", "inputs", "outputs", "y"];

/// The Fortran type of a C type that is plain data.
fn data_type(words: &str) -> Option<&'static str> {
    Some(match words.trim_start_matches("const ") {
        "int" | "fftx_status" => "integer(c_int)",
        "int64_t" | "fftx_value" => "integer(c_int64_t)",
        "size_t" => "integer(c_size_t)",
        "double" => "real(c_double)",
        "fftx_sampler" | "fftx_writer" | "fftx_destroyer" => "type(c_funptr)",
        "fftx_array" => "type(c_array)",
        "fftx_box" => "type(c_box)",
        "fftx_code_options" => "type(c_code_options)",
        "fftx_counts" => "type(fftx_counts)",
        "fftx_entry" => "type(c_entry)",
        "fftx_port" => "type(c_port)",
        "fftx_source" => "type(c_source)",
        _ => return None,
    })
}

/// A declaration's type without its stars, the number of those, and its name.
fn parts(declaration: &str) -> (&str, usize, &str) {
    let (before, name) = declaration.trim().rsplit_once([' ', '*']).unwrap();
    (before.split('*').next().unwrap().trim(), declaration.matches('*').count(), name)
}

fn dummy(declaration: &str) -> String {
    let (words, stars, name) = parts(declaration);
    let is_const = words.starts_with("const ");
    match (data_type(words), stars) {
        (Some(data), 0) => format!("{data}, value :: {name}"),
        (Some(data), 1) => {
            let is_list = LISTS.contains(&name) || is_const && !data.starts_with("type");
            let (intent, shape) = (if is_const { "in" } else { "inout" }, if is_list { "(*)" } else { "" });
            format!("{data}, intent({intent}) :: {name}{shape}")
        }
        (None, 1) if words == "const char" => format!("character(kind=c_char), intent(in) :: {name}(*)"),
        (None, 1) => format!("type(c_ptr), value :: {name}"),
        (None, 2) if is_const => format!("type(c_ptr), intent(in) :: {name}(*)"),
        (None, 2) => format!("type(c_ptr), intent(out) :: {name}"),
        _ => panic!("{declaration} has no Fortran type"),
    }
}

fn interface(prototype: &str) -> String {
    let (function, arguments) = prototype.trim_end_matches(')').split_once('(').unwrap();
    let arguments: Vec<&str> = arguments.split(',').filter(|&argument| argument != "void").collect();
    let (words, stars, name) = parts(function);
    let result = if stars > 0 { Some("type(c_ptr)") } else { data_type(words) };
    let (kind, own_name) = (result.map_or("subroutine", |_| "function"), name.replace("fftx_", "c_"));
    let names: Vec<&str> = arguments.iter().map(|argument| parts(argument).2).collect();
    let heading = format!("    {kind} {own_name}({})", names.join(", "));
    let gap = if heading.len() + name.len() > 100 { " &\n        " } else { " " };
    let declarations = arguments.iter().map(|argument| dummy(argument));
    let declarations = declarations.chain(result.map(|result| format!("{result} :: {own_name}")));
    let body: String = declarations.map(|line| format!("      {line}\n")).collect();
    format!("{heading}{gap}bind(c, name='{name}')\n      import\n{body}    end {kind}\n")
}

#[test]
fn the_fortran_interfaces_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let header = std::fs::read_to_string(root.join("include/fftx.h")).unwrap();
    let functions = header.split_once("extern \"C\" {").unwrap().1.split_once('}').unwrap().0;
    let code: String = functions.lines().filter(|line| !line.starts_with(['/', '#'])).collect();
    let interfaces: Vec<String> = code.split_terminator(';').map(interface).collect();
    let generated = format!("{OPENING}{}  end interface\nend module\n", interfaces.join("\n"));

    let path = root.join("fortran/prototypes.f90");
    if std::env::var_os("FFTX_BLESS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let is_current = std::fs::read_to_string(&path).unwrap() == generated;
    assert!(is_current, "{} is stale: run `FFTX_BLESS=1 cargo test -p fftx-ffi`", path.display());
}
