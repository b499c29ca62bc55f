use base64::prelude::{BASE64_STANDARD, Engine};
use lesson_web_page::render_diagram;
use regex::Regex;

/// Each text in the picture, sorted, and its number of arrows.
fn picture(source: &str) -> (Vec<String>, usize) {
    let html = render_diagram(source);
    let (_, encoded) = html.split_once("base64,").unwrap_or_else(|| panic!("{html}"));
    let svg = BASE64_STANDARD.decode(encoded.split('"').next().unwrap()).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    let text = Regex::new(">([^<]+)</(?:tspan|text)>").unwrap();
    let mut texts: Vec<String> = text.captures_iter(&svg).map(|found| found[1].into()).collect();
    texts.sort();
    (texts, svg.matches("class=\"edgePath\"").count())
}

#[test]
fn a_chain_is_drawn_with_every_box_label_and_arrow() {
    for (chain, texts, arrows) in [
        ("A -->|yes| B -->|no| C", "A,B,C,no,yes", 2),
        ("A[Order] -- yes --> B[Pack] -- no --> C[Send]", "Order,Pack,Send,no,yes", 2),
        ("A-->B--ok-->C==big==>D-. maybe .->E", "A,B,C,D,E,big,maybe,ok", 4),
        ("A --- B --- C -.-> D <--> E", "A,B,C,D,E", 4),
        ("A & B -->|go| C & D --> E", "A,B,C,D,E,go,go,go,go", 6),
        ("A[Ann's tea] -->|it's hot| B{Wait?} --> C((Go))", "Ann’s tea,Go,Wait?,it’s hot", 2),
        ("A[\"a (b)\"] -- \"c\" --> box([d]) --> ox[(e)]", "a (b),c,d,e", 2),
        ("订单 -->|是| 打包 -- 否 --> 发货", "发货,否,打包,是,订单", 2),
        ("A --> B; B -->|x| C --> A; %% back", "A,B,C,x", 3),
        ("subgraph Shop\r\n A -->|x| B -->|y| C\r\nend\r\nstyle A fill:#fee", "A,B,C,Shop,x,y", 2),
        ("style-guide -->|x| ending -->|y| C:::hot", "C,ending,style\u{2010}guide,x,y", 2),
    ] {
        let (shown, drawn) = picture(&format!("%% A comment\nflowchart LR\n  {chain}\n"));
        assert_eq!((shown.join(",").as_str(), drawn), (texts, arrows), "{chain}");
    }
    assert_eq!(picture("graph TD; A -->|x| B -->|y| C").1, 2);
}

#[test]
fn a_line_that_is_not_understood_is_named_and_nothing_is_drawn() {
    for (start, line) in [
        ("flowchart LR\nA --> B", "Check stock --> C"),
        ("flowchart LR\nA --> B", "C@{ shape: cloud }"),
        ("sequenceDiagram\nA->>B: hi", "B says goodbye"),
        ("pie\n\"Tea\": 3", "\"Coffee\": many"),
    ] {
        let html = render_diagram(&format!("{start}\n{line}"));
        let (_, reason) = html.split_once("was not drawn").unwrap_or_else(|| panic!("{line}"));
        assert!(reason.contains(line.split(' ').next_back().unwrap()), "{reason}");
    }
}

#[test]
fn the_usual_kinds_are_drawn() {
    for (source, word) in [
        (
            "sequenceDiagram\nautonumber\nactor A as Ann\nparticipant B\nloop daily\nA->>B: order\n\
          end\nalt ok\nB-->>A: tea\nelse none\nB-->>A: sorry\nend\nNote over A,B: paid",
            "sorry",
        ),
        ("stateDiagram-v2\n[*] --> Open\nOpen --> Shut: at six\nShut --> [*]", "at six"),
        ("classDiagram\nclass Tin {\n+int grams\n+open()\n}\nBox <|-- Tin : is", "+int grams"),
        ("erDiagram\nSHOP ||--o{ TIN : sells\nTIN {\nint id PK\n}", "sells"),
        ("pie showData title Sales\n\"Tea\" : 42.50\n\"Cups\" : 3", "Sales"),
        (
            "gantt\ntitle Plan\ndateFormat YYYY-MM-DD\nsection May\nPick :done, a1, 2026-05-01, 3d\n\
          Dry :after a1, 2d",
            "Dry",
        ),
        ("mindmap\n root((Tea))\n  Green\n  Black", "Black"),
        ("timeline\ntitle Shop\n2025 : Opened", "Opened"),
        (
            "xychart-beta\ntitle \"Tins\"\nx-axis [May, June]\ny-axis \"Sold\" 0 --> 9\nbar [3, 4]",
            "June",
        ),
    ] {
        assert!(picture(source).0.iter().any(|text| text.contains(word)), "{source}");
    }
}

#[test]
fn a_diagram_is_one_image_whatever_its_labels_say() {
    let html = render_diagram("flowchart LR\n  A[\"<script>run()</script>\"]");
    assert!(html.starts_with("<figure class=\"diagram\"><img src=\"data:image/svg+xml;base64,"));
    assert_eq!(html.matches('<').count(), 3, "{html}");
}

#[test]
fn a_diagram_that_cannot_be_drawn_shows_its_source_and_the_reason() {
    let chain: String = (0..100).map(|number| format!("a{number} --> b{number}\n")).collect();
    for (source, reason) in [
        ("flowchart LR\nsubgraph open\n".to_string(), "subgraph"),
        (format!("flowchart LR\n{chain}"), "boxes and arrows"),
        (format!("flowchart LR\n{}", "a\n".repeat(5000)), "bytes long"),
        (format!("flowchart LR\n{0}a --> {0}b", "a&".repeat(1900)), "joins over"),
        ("block-beta\ncolumns 9999999999\na:999999999 b".to_string(), "not supported"),
    ] {
        let html = render_diagram(&source);
        let (code, note) = html.split_once("was not drawn").unwrap();
        assert!(code.contains(source.lines().next().unwrap()) && note.contains(reason), "{note}");
    }
}

#[test]
fn a_malformed_diagram_is_never_a_blank_picture() {
    for source in [
        "",
        "not a diagram {",
        "flowchart LR",
        "flowchart LR\n  A[Order --> ",
        "sequenceDiagram\n ???",
        "classDiagram\n {{",
        "pie title Teas\n jasmine: many",
        "gantt\n x",
        "xychart-beta\n a",
        "timeline",
    ] {
        assert!(render_diagram(source).contains("was not drawn"), "{source:?}");
    }
    for source in ["pie\n \"Tea\": 3", "sequenceDiagram\n A->>B: hi", "mindmap\n root\n  a"] {
        assert!(render_diagram(source).contains("<img"), "{source:?}");
    }
}
