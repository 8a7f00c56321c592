//! Reading the values of flags.

use hilsa_base::config::{
    BindingShift, DescriptorBinding, RegisterBinding, RegisterClass, RootSignatureVersion, SpirvDebug,
};
use hilsa_base::{Profile, ShaderModel, Stage};

/// The value that `name` stands for, or else the list of names.
pub fn choice<T: Copy>(name: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(name)).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        format!("expected one of {}, but found '{name}'", names.join(", "))
    })
}

/// One `-fspv-debug=`. `line` implies `source`, which implies `file`. `vulkan` asks for the extended instructions that
/// debuggers read, and so does `rich`, which in DXC gives their older OpenCL form.
pub fn spirv_debug(kind: &str, debug: &mut SpirvDebug) -> Result<(), String> {
    let SpirvDebug { files, sources, lines, tool, for_debuggers } = debug;
    let kinds = ["file", "source", "line", "tool", "vulkan", "vulkan-with-source", "rich", "rich-with-source"];
    let wanted = match choice(kind, &kinds.map(|kind| (kind, kind)))? {
        "file" => vec![files],
        "source" => vec![files, sources],
        "line" => vec![files, sources, lines],
        "tool" => vec![tool],
        "vulkan" | "rich" => vec![files, lines, for_debuggers],
        _ => vec![files, sources, lines, for_debuggers],
    };
    wanted.into_iter().for_each(|switch| *switch = true);
    Ok(())
}

pub fn number(text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("expected a number that is not negative, but found '{text}'"))
}

pub fn root_signature_version(name: &str) -> Result<RootSignatureVersion, String> {
    choice(name, &[("rootsig_1_0", RootSignatureVersion::V1_0), ("rootsig_1_1", RootSignatureVersion::V1_1)])
}

pub fn profile(name: &str) -> Result<Profile, String> {
    let invalid = || format!("expected a profile such as ps_6_0, but found '{name}'");
    let [prefix, major, minor] = name.split('_').collect::<Vec<_>>()[..] else { return Err(invalid()) };
    let stage = Stage::from_profile_prefix(prefix).ok_or_else(invalid)?;
    let model = match (major, minor.parse()) {
        ("6", Ok(minor)) => ShaderModel(minor),
        // DXC compiles for the older shader models as for 6.0.
        ("4" | "5", Ok(0 | 1)) => ShaderModel(0),
        // A library that is only for the linker, which brings it down to the model of its output.
        ("6", _) if minor == "x" && stage == Stage::Library => ShaderModel::LATEST,
        _ => return Err(invalid()),
    };
    let oldest = ShaderModel(match stage {
        Stage::Library => 3,
        Stage::Mesh | Stage::Amplification => 5,
        _ => 0,
    });
    if model > ShaderModel::LATEST {
        return Err(format!("shader model {model} is not supported; the latest is {}", ShaderModel::LATEST));
    }
    if model < oldest {
        return Err(format!("the {stage} profile needs shader model {oldest} or later"));
    }
    Ok(Profile { stage, model })
}

/// `NAME`, which means 1, or `NAME=BODY`.
pub fn define(text: &str) -> (String, String) {
    let (name, body) = text.split_once('=').unwrap_or((text, "1"));
    (name.to_owned(), body.to_owned())
}

/// `a;b,c=d` exports `a` as it is, and `d` as both `b` and `c`.
pub fn exports(text: &str) -> impl Iterator<Item = (String, String)> {
    text.split(';').flat_map(|entry| {
        let (names, source) = entry.split_once('=').map_or((entry, None), |(names, source)| (names, Some(source)));
        let source = source.or(names.split(',').next()).unwrap_or_default();
        names.split(',').filter(|name| !name.is_empty()).map(|name| (name.to_owned(), source.to_owned()))
    })
}

pub fn shift(class: RegisterClass, values: &[&str]) -> Result<BindingShift, String> {
    let space = if values[1] == "all" { None } else { Some(number(values[1])?) };
    Ok(BindingShift { class, shift: number(values[0])?, space })
}

pub fn descriptor(values: &[&str]) -> Result<DescriptorBinding, String> {
    Ok(DescriptorBinding { binding: number(values[0])?, set: number(values[1])? })
}

pub fn register_binding(values: &[&str]) -> Result<RegisterBinding, String> {
    let mut letters = values[0].chars();
    let class = letters.next().and_then(RegisterClass::from_letter);
    let class = class.ok_or_else(|| format!("expected a register such as t3, but found '{}'", values[0]))?;
    let (register, space) = (number(letters.as_str())?, number(values[1])?);
    Ok(RegisterBinding { class, register, space, descriptor: descriptor(&values[2..])? })
}
