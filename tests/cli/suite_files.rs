use crate::support::*;

#[test]
fn all_of_a_suites_faults_come_in_one_pass_each_with_its_line() {
    let home = Home::scale();
    home.write("grader.toml", "format = 1\n[limits]\ncpu_sm = 5\nmemory_mb = \"lots\"\n");
    let fixtures = "{\"args\": [1], \"expected\": 1}\n\n{\"args\": [1, 2.5], \"expected\": 1}\n{\"args\"\n\
                    {\"args\": [1, 2], \"expected\": \"2\"}\n{\"varient\": 2}";
    home.write("contracts/scale/fixtures.jsonl", fixtures);
    let contract = "statment = \"\"\nargs = [\n{ name = \"class\", type = \"f64\", range = [2, 1] },\n\
                    { name = \"y\", type = \"option<option<f64>>\" },\n]\nreturns = \"float\"\n[hints]\natempt = \"\"";
    home.write("contracts/typos/contract.toml", contract);
    home.add_scale("twin");
    home.write("contracts/twin/contract.toml", format!("aliases = [\"Scale\"]{SCALE}"));
    home.write("contracts/unparsed/contract.toml", "\nstatement = \"open\n");
    let faults = [
        "grader.toml:3: unknown key `cpu_sm`; the nearest valid key is `cpu_ms`",
        "grader.toml:4: `memory_mb` must be a whole number",
        "contracts/scale/fixtures.jsonl:1: args has 1 value, but solve takes 2 (x, n)",
        "contracts/scale/fixtures.jsonl:3: in args, n is 2.5 (not of type i64)",
        "contracts/scale/fixtures.jsonl:4: not valid JSON",
        "contracts/scale/fixtures.jsonl:5: expected is \"2\" (not of type f64)",
        "contracts/scale/fixtures.jsonl:6: unknown key `varient`; the nearest valid key is `variant`",
        "contracts/twin/contract.toml:1: `Scale` already names the case scale",
        "contracts/typos/contract.toml:1: unknown key `statment`; the nearest valid key is `statement`",
        "contracts/typos/contract.toml:3: `class` is a keyword",
        "contracts/typos/contract.toml:3: `range` is [2.0, 1.0]",
        "contracts/typos/contract.toml:4: bad type: an option cannot be directly inside an option",
        "contracts/typos/contract.toml:6: bad type: `float` is not a type",
        "contracts/typos/contract.toml:8: unknown key `atempt`; the nearest valid key is `attempt`",
        "contracts/typos/fixtures.jsonl: the case has no fixtures",
        "contracts/unparsed/contract.toml:2: not valid TOML",
    ];
    for command in ["verify", "grade"] {
        faults.iter().fold(home.run(command).exits(2), |ran, fault| ran.says(fault));
    }
}

#[test]
fn a_later_format_is_refused() {
    let home = Home::scale();
    home.write("grader.toml", "format = 2\nnovelty = true");
    assert!(!home.run("verify").exits(2).says("upgrade mutagrade").all().contains("novelty"));
}

#[test]
fn files_from_windows_read_like_clean_ones() {
    let home = Home::scale();
    home.write("scale.c", right());
    let clean = home.run("check scale.c --json").exits(0).json();
    for name in ["grader.toml", "contracts/scale/contract.toml", "contracts/scale/fixtures.jsonl"] {
        home.write(name, format!("\u{feff}{}\r\n", home.read(name).replace('\n', "\r\n\r\n")));
    }
    let utf16 = format!("\u{feff}{}", right().replace('\n', "\r\n"));
    home.write("scale.c", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(home.run("check scale.c --json").exits(0).json(), clean);
}

#[test]
fn a_contract_overrides_the_suites_limits() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 20\nmemory_mb = 64");
    home.write("contracts/scale/contract.toml", format!("{SCALE}[limits]\ncpu_ms = 2000"));
    home.write(
        "scale.c",
        c_solver("for (clock_t end = clock() + 80000; clock() < end;) {} out->value = x * n;"),
    );
    let limits = &home.run("check scale.c --json").exits(0).json()["limits"];
    assert_eq!((limits["cpu_ms"].as_u64(), limits["memory_mb"].as_u64()), (Some(2000), Some(64)));
}

#[test]
fn the_report_is_short_however_many_and_long_the_faults_are() {
    let (home, long) = (Home::scale(), "x".repeat(500_000));
    let keys: String = (0..100_000).map(|number| format!("key{number} = 1\n")).collect();
    home.write("grader.toml", format!("{keys}[toolchains]\nc = '{long}'"));
    let contract = format!(
        "statement = ''\nreturns = 'f64'\nhints = {{ {long} = 1 }}\nargs = [\n\
         {{ name = '{long}', type = 'f64', choices = ['{long}'] }},\n\
         {{ name = '-{long}', type = 'f64' }},\n{{ name = 'z', type = 'f64' }}]"
    );
    home.write("contracts/scale/contract.toml", contract);
    home.write("contracts/later/contract.toml", format!("format = '{long}'"));
    let ran = home
        .run("verify")
        .exits(2)
        .says("grader.toml:50: unknown key `key49`")
        .says("grader.toml: and 99951 more")
        .says("contract.toml:5: the choice \"xxx")
        .says("xxx` cannot name a field; use ASCII letters")
        .says("fixtures.jsonl:1: args has 2 values")
        .says("upgrade mutagrade");
    assert!(ran.all().len() < 10_000, "{}", ran.all().len());
}
