use super::strings;
use crate::header::{DefaultFileProblem, Folder, Header, Namespace, parse, validate_default_file};

/// Parses the text as it is and with CRLF, which must agree.
fn header(text: &str) -> Header {
    let header = parse(text).unwrap_or_else(|problem| panic!("{problem} in {text:?}"));
    assert_eq!(parse(&text.replace('\n', "\r\n")).as_ref(), Ok(&header), "with CRLF");
    header
}

fn custom(header: &Header) -> Vec<(&str, &str)> {
    header.custom.iter().map(|custom| (&*custom.key, &*custom.value)).collect()
}

#[test]
fn absent_keys_resolve_to_what_the_runtime_uses() {
    let header = header("\n# Nothing yet\n");
    assert_eq!(header, Header::default());
    assert!(header.enabled && header.chat_enabled && header.memory_enabled && header.memory_inject);
    assert_eq!((header.files, header.default_file.as_deref()), (None, Some("overview")));
}

#[test]
fn every_key_is_read() {
    let text = "name: scout\ndescription: Finds leads\nwhen_to_use: On Mondays\nmodel: 4.10\n\
        avatar: 🦊\noutput_type: brief\nfill_instructions: Be short\nenabled: false\n\
        chat_enabled: false\nmemory_enabled: false\nmemory_inject: false\nsystem: true\n\
        files: [a]\nboards: []\nmcp_servers: [b, c]\nfolder: in-conversation\nnamespace: org\n\
        default_file: outputs/weekly\nagent_id: 0012\n";
    let expected = Header {
        name: Some("scout".into()),
        description: Some("Finds leads".into()),
        when_to_use: Some("On Mondays".into()),
        model: Some("4.10".into()),
        avatar: Some("🦊".into()),
        output_type: Some("brief".into()),
        fill_instructions: Some("Be short".into()),
        enabled: false,
        chat_enabled: false,
        memory_enabled: false,
        memory_inject: false,
        system: true,
        files: Some(strings(&["a"])),
        boards: Some(vec![]),
        mcp_servers: Some(strings(&["b", "c"])),
        folder: Folder::InConversation,
        namespace: Namespace::Org,
        default_file: Some("outputs/weekly".into()),
        agent_id: Some("0012".into()),
        custom: vec![],
    };
    assert_eq!(header(text), expected);
}

#[test]
fn letter_case_spacing_and_comments_change_nothing() {
    let clean = header("name: a\nchat_enabled: false\nmcp_servers: [x]\nfolder: in-conversation");
    for loose in [
        "Name: a\nCHAT_ENABLED: False\nmcpServers: [x]\nFolder: In Conversation",
        "# Top\n\nname : a # mine\n\n\"chat_enabled\": 'NO'\nmcp-servers:[x]\nfolder:\tin_conversation \n",
        "  name: a\n  chat_enabled: off\n  mcp_servers:\n    - x\n  folder: in-conversation\n",
    ] {
        assert_eq!(header(loose), clean, "{loose}");
    }
}

#[test]
fn a_description_is_read_as_its_author_means_it() {
    for (written, meant) in [
        ("Use when: the build fails", "Use when: the build fails"),
        ("Triggers on: 'a', 'b'\n  and on: c", "Triggers on: 'a', 'b' and on: c"),
        ("\"Quoted: \\\"yes\\\"\"", "Quoted: \"yes\""),
        ("\"Lean\" reviews", "\"Lean\" reviews"),
        ("\"Quoted over\ntwo lines\"", "Quoted over two lines"),
        ("[WIP] *Fast* checks", "[WIP] *Fast* checks"),
        ("Reads all the\n  files", "Reads all the files"),
        ("!important work", "!important work"),
        ("Closes issue #12", "Closes issue #12"),
        ("Reviews C# # for now", "Reviews C#"),
        (">\n  Folded\n  lines", "Folded lines"),
        ("|\n  files: all\n  # kept", "files: all\n# kept"),
        ("First\nsee https://example.com\n\n- one", "First\nsee https://example.com\n\n- one"),
        ("Helps.\nuser: \"Hi\"\nassistant: On it", "Helps.\nuser: \"Hi\"\nassistant: On it"),
    ] {
        let header = header(&format!("description: {written}\ntools: Read\nfiles: []\n"));
        assert_eq!(header.description.as_deref(), Some(meant));
        assert_eq!(custom(&header), [("tools", "Read")], "{written}");
        assert_eq!(header.files, Some(vec![]), "{written}");
    }
}

#[test]
fn examples_stay_in_the_description_and_the_keys_after_them_do_not() {
    let description = "Reviews code. Examples:\n\n<example>\nContext: A patch is ready.\n\
        user: \"Check this: now\"\nreasoning: short\n<commentary>\nUse the agent.\n</commentary>\n\
        </example>\n\n## Limits\nNote: it only reads.";
    let header = header(&format!("description: {description}\ncolor: red\nmodel: opus\n"));
    assert_eq!(header.description.as_deref(), Some(description));
    assert_eq!((custom(&header), header.model.as_deref()), (vec![("color", "red")], Some("opus")));
}

#[test]
fn unknown_keys_are_kept_in_order() {
    let header = header(
        "Description: x\nTools:\n- Read\n- Grep\ncolor: #f80\nuser: ada\nempty:\n\
         hooks:\n  before:\n    files: all\n  name: inner\ncolor: 'red'\n",
    );
    let expected = [
        ("Tools", "Read, Grep"),
        ("color", "#f80"),
        ("user", "ada"),
        ("empty", ""),
        ("hooks", "before:\n  files: all\nname: inner"),
        ("color", "red"),
    ];
    assert_eq!(custom(&header), expected);
    assert_eq!((header.name, header.files), (None, None));
}

#[test]
fn a_grant_is_a_list_in_any_form() {
    for written in [
        " [a/, \"b:write\"]",
        " a/, b:write",
        "\n  - a/ # first\n\n  - b:write",
        "\n- a/\n# between\n- b:write",
        "\n\t- a/\n\t- b:write",
        " [\n  a/,\n  b:write,\n]",
    ] {
        let header = header(&format!("files:{written}\nname: x"));
        assert_eq!(header.files, Some(strings(&["a/", "b:write"])), "{written}");
    }
}

#[test]
fn an_empty_grant_is_not_an_absent_one() {
    for written in ["", "[]", "\"\"", "None", "null", "# later"] {
        assert_eq!(header(&format!("boards: {written}")).boards, Some(vec![]), "{written}");
    }
    assert_eq!(header("boards: Inherit").boards, None);
}

#[test]
fn a_broken_header_is_a_problem_with_its_line_and_never_inherits() {
    for (text, line, cause) in [
        ("files: [a, b", 2, "must be a list"),
        ("name: x\nfiles:\n  - a: read", 3, "must be a list"),
        ("boards: {a: b}", 2, "must be a list"),
        ("mcp_servers: false", 2, "must be a list"),
        ("list: &mine [a]\nfiles: *mine", 3, "must be a list"),
        ("files: []\nname: x\nFiles: inherit", 4, "already set on line 2"),
        ("agent_id: a\nagentId: b", 3, "already set on line 2"),
        ("name: x\n  files: []", 3, "no indentation"),
        ("name: x\rfiles: []", 2, "no indentation"),
        ("description: x\n boards: []", 3, "no indentation"),
        ("description:\n  files: []", 3, "no indentation"),
        ("tools: Read\n  files: []", 3, "no indentation"),
        ("description: x\nfiles = []", 3, "`files:`"),
        ("name: x\nfiles [a]", 3, "key: value"),
        ("{\"files\": []}", 2, "key: value"),
        ("description: x\n<<: {files: []}", 3, "`<<`"),
        ("enabled: maybe", 2, "true or false"),
    ] {
        let problem = parse(text).expect_err(text);
        assert!(problem.line == line && problem.message.contains(cause), "{text}: {problem}");
    }
}

#[test]
fn a_header_may_nest_a_hundred_levels_on_a_small_stack() {
    // Only a value that is read as YAML may hold a grant's name. The header is the first level.
    let nestings: [fn(usize) -> String; 3] = [
        |levels| {
            format!(
                "deep: {}\n files: x{}",
                "{a: ".repeat(levels - 2) + "{",
                "}".repeat(levels - 1)
            )
        },
        |levels| {
            format!("deep: {}{{\n files: x}}{}", "[".repeat(levels - 2), "]".repeat(levels - 2))
        },
        |levels| {
            (0..levels)
                .map(|at| " ".repeat(at) + if at == 0 { "deep:\n" } else { "files:\n" })
                .collect()
        },
    ];
    let check = move || {
        for nested in nestings {
            assert_eq!(header(&nested(100)).custom.len(), 1);
            assert!(parse(&nested(101)).is_err());
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn deep_nesting_and_piles_of_aliases_are_only_text() {
    let deep = "[".repeat(20_000) + &"]".repeat(20_000);
    assert_eq!(header(&format!("deep: {deep}")).custom[0].value, deep);
    assert!(parse(&format!("files: {deep}")).is_err());

    let levels = (1..30).map(|n| format!("  l{n}: &l{n} [*l{0}, *l{0}, *l{0}]\n", n - 1));
    let pile = format!("pile:\n  l0: &l0 x\n{}", levels.collect::<String>());
    assert!(header(&pile).custom[0].value.len() < pile.len());
    assert!(parse(&format!("{pile}  files: []")).is_err());
}

#[test]
fn the_default_file_is_a_path_inside_the_folder_or_nothing() {
    let resolved = |raw: &str| header(&format!("default_file: {raw}")).default_file;
    assert_eq!(resolved("None"), None);
    assert_eq!(resolved("./config//playbook/").as_deref(), Some("config/playbook"));
    assert_eq!(resolved("null").as_deref(), Some("overview"));
    for (raw, problem) in [
        ("", DefaultFileProblem::Empty),
        ("/x", DefaultFileProblem::Outside),
        ("a/../../x", DefaultFileProblem::Outside),
        ("./Memory/notes", DefaultFileProblem::Memory),
        ("a,b", DefaultFileProblem::Character),
    ] {
        assert_eq!(validate_default_file(raw), Err(problem));
        assert_eq!(resolved(raw).as_deref(), Some("overview"));
    }
}
