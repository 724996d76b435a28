//! Uses the reports and pictures in headless browsers, at the width of a desktop and of a phone. It
//! needs `chromedriver` and `geckodriver` on the PATH: `cargo test --test cli browser -- --ignored`.

use klotski::text::grouped;
use serde_json::{Value, json};

use crate::shell::{Shell, wait_at_most};
use crate::webdriver::{Browser, Make, PHONE_WIDTH};

const HOSTILE: &str = "</script><img src=x onerror=\"document.title='run'\">横刀立马";
const TILES: &str = "1,2,3,4/5,6,7,8/9,10,11,12/13,14,0,15";

const LEFT: &str = "\u{e012}";
const RIGHT: &str = "\u{e014}";
const END: &str = "\u{e010}";
const ESCAPE: &str = "\u{e00c}";

#[test]
#[ignore = "needs Chromium"]
fn in_chromium() {
    use_everything(Make::Chromium);
}

#[test]
#[ignore = "needs Firefox"]
fn in_firefox() {
    use_everything(Make::Firefox);
}

fn use_everything(make: Make) {
    let shell = write_pages();
    let mut browser = Browser::start(make, shell.path(""));
    animation(&browser);
    saved_charts(&browser, &shell);
    for is_phone in [false, true] {
        browser.is_phone = is_phone;
        player(&browser);
        exits(&browser);
        graph(&browser);
        solutions(&browser);
        table(&browser);
        levels(&browser);
        census(&browser, &shell);
        game(&browser);
    }
}

fn write_pages() -> Shell {
    let shell = Shell::new();
    let board = ["ABBC", "ABBC", "DEEF", "DGHF", "I..J"];
    shell.write("p.json", json!({"name": HOSTILE, "board": board, "par": 80}).to_string());
    shell.write("more.txt", "name: unsolvable\n.AA./.AA./B...\n\nname: Broken\nABB/AB\n");
    shell.write("marks.json", r#"{"board": ["<&", "'."], "goal": ["..", ".<"], "version": 1}"#);
    for command in [
        "explore p.json --report classic.html",
        "explore simplicity --report small.html",
        "solve marks.json --report marks.html",
        &format!("solve {TILES} --report tiles.html"),
        "solve classic --max-states 1000 --report bounds.html",
        &format!("batch traditional.txt p.json more.txt {TILES} --solutions --report batch.html"),
        "batch traditional.txt --max-states 1000 --report limits.html",
        "census --board 4x4 --empty 2..3 --report census.html",
        "census --board 4x4 --pieces cars --report game.html",
        "render p.json --solution -o animation.svg",
    ] {
        shell.run(command);
    }
    shell
}

/// No error, request or injected element, labelled axes, nothing cut off, and a dark look.
#[track_caller]
fn check_page(browser: &Browser) {
    let foreign = "[performance.getEntriesByType('resource').length, $$('img').length]";
    assert_eq!(browser.value(foreign), json!([0, 0]));
    assert_eq!(browser.value("$$('.plot .label').length - 2 * $$('.plot').length"), 0);
    let cut = "$$('html, dialog, table, td, ol, li, pre, .card')
        .filter((e) => e.scrollWidth > e.clientWidth + 1 || e.matches('ol') && e.scrollHeight > e.clientHeight + 1)
        .map((e) => e.outerHTML.slice(0, 80))";
    assert_eq!(browser.value(cut), json!([]));
    assert_eq!(browser.value("innerWidth") == PHONE_WIDTH, browser.is_phone);
    if browser.make == Make::Chromium {
        assert_eq!(browser.post("/se/log", json!({"type": "browser"})), json!([]));
        let paper = |scheme| {
            let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
            browser.emulate("setEmulatedMedia", json!({"features": features}));
            browser.value("getComputedStyle(document.body).backgroundColor")
        };
        assert_ne!(paper("dark"), paper("light"));
    }
}

/// Whether the goal piece is drawn on the goal, in the board within an element.
fn is_solved(browser: &Browser, holder: &str) -> bool {
    let gap = format!(
        "((a, b) => Math.hypot(a.x - b.x, a.y - b.y) / a.width)(...['.goal', '.goal-piece'].map((s) => $('{holder} ' + s).getBoundingClientRect()))"
    );
    browser.value(&gap).as_f64().unwrap() < 0.15
}

fn player(browser: &Browser) {
    browser.open("classic.html");
    assert_eq!(
        (browser.text("h1"), browser.value("document.title")),
        (HOSTILE.into(), HOSTILE.into())
    );
    browser.click("#forward");
    browser.press(&[RIGHT, RIGHT, LEFT].concat());
    assert_eq!(browser.text("#caption"), "2 of 81 moves: F ↓");
    assert_eq!(browser.texts("#moves [aria-current], #stage .moved"), ["F", "2. F ↓"]);

    // Space plays, and does not press the last button again.
    browser.click("#first");
    browser.press(" ");
    wait_at_most(30, || !browser.text("#caption").starts_with("0 of"));
    browser.press(" ");
    assert_eq!(browser.text("#play"), "Play");

    browser.click("#moves li:nth-child(40)");
    assert!(browser.text("#caption").starts_with("40 of 81") && !is_solved(browser, "#stage"));
    browser.press(END);
    assert!(browser.value("$('#slider').value") == "81" && is_solved(browser, "#stage"));
    let measures = browser.texts(".measures dl > div");
    assert!(measures.iter().any(|text| text.starts_with("bridges1,078Edges that")), "{measures:?}");
    check_page(browser);
}

fn exits(browser: &Browser) {
    browser.open("classic.html");
    assert_eq!(
        browser.value("[$$('#exits .class').length, $$('#exits .board').length]"),
        json!([15, 30])
    );
    assert!(browser.text("main").contains("as it does for 24 of the 30 here"));
    browser.click("#exits code");
    assert_eq!(browser.value("String(getSelection()).trim()"), "DAAF4CC");

    browser.click("#exits .class:last-child button");
    wait_at_most(30, || !browser.text("#caption").starts_with("0 of 115"));
    browser.click("#last");
    assert!(browser.text("#caption").starts_with("115 of 115") && is_solved(browser, "#stage"));
    let early = 115 - browser.texts("#moves .past-goal").len();
    assert!(browser.text("#early").contains(&format!("meets the goal after {early} moves")));
    browser.click(&format!("#moves li:nth-child({early})"));
    assert!(early < 115 && is_solved(browser, "#stage"));
    browser.click("#solution");
    assert_eq!(browser.texts("#caption, #early"), ["0 of 81 moves"]);
}

fn graph(browser: &Browser) {
    browser.open("small.html");
    let edges =
        "$$('.edges path').map((path) => path.getAttribute('d')).join('').split('M').length - 1";
    assert_eq!(browser.value(edges), 345);
    assert_eq!(browser.value("$('.solution').points.length"), 19);
    for _ in 0..2 {
        browser.point_at(".end circle");
        assert_eq!(browser.text("#inspector p"), "0 moves from the start, 18 from the goal");
        let places =
            |holder| browser.value(&format!("$$('{holder} .piece').map((e) => e.style.transform)"));
        assert_eq!(places("#inspector"), places("#stage"));
        browser.point_at(".end:last-of-type circle");
        assert_eq!(browser.text("#inspector p"), "18 moves from the start, 0 from the goal");
        assert!(is_solved(browser, "#inspector"));
        check_page(browser);
        browser.click("#zoom-in");
    }
    assert_eq!(browser.value("Math.round($('#canvas').offsetWidth / $('#window').clientWidth)"), 4);
}

fn solutions(browser: &Browser) {
    browser.open("tiles.html");
    assert_eq!(browser.texts("#caption, #moves li"), ["0 of 1 move", "1. 15 ←"]);
    assert_eq!(browser.texts("#goal text").len(), 15);
    check_page(browser);

    browser.open("marks.html");
    assert_eq!(browser.texts("#stage text"), ["&", "'", "<"]);
    browser.click("#last");
    assert!(is_solved(browser, "#stage"));
    check_page(browser);

    browser.open("bounds.html");
    assert!(browser.text(".figures").starts_with("optimumnot proved lower bound"));
    assert!(browser.text(".notice").starts_with("The search stopped early"));
    check_page(browser);
}

fn table(browser: &Browser) {
    let names = || browser.texts("tbody .name");
    browser.open("batch.html");
    let all = names().len();
    (0..2).for_each(|_| browser.click("th:nth-child(5) button"));
    assert!(names()[0].contains("峰回路转"));
    browser.click("[data-filter='unsolvable']");
    assert_eq!(names(), ["No Way Out / 走投无路"]);
    browser.click("[data-filter='invalid']");
    assert_eq!(names().len(), 2);
    browser.click("#clear");
    assert_eq!(names().len(), all);
    browser.click("[data-filter='with any finding']");
    assert_eq!(names(), [HOSTILE, "No Way Out / 走投无路"]);
    browser.click("#filter");
    browser.press("no such");
    assert_eq!(browser.text("#shown"), "No row matches.");
    browser.click("#clear");
    let drawn = "['.board', '.goal-piece', '.goal-outline'].map((s) => $$('tbody ' + s).length)";
    assert_eq!(browser.value(drawn), json!([all - 1, all - 2, all - 2]));
    assert_eq!(browser.texts("tbody text").len(), 15);
    check_page(browser);

    browser.open("limits.html");
    assert!(!browser.text("#audit").contains("No wrong par"));
    assert!(browser.text(".figures").contains("for the hardest that was solved"));
    browser.click("[data-filter='stopped at a limit']");
    let stopped = format!("The search stopped early for {} puzzles", names().len());
    assert!(names().len() > 30 && browser.text("#unchecked").starts_with(&stopped));
    check_page(browser);
}

fn levels(browser: &Browser) {
    browser.open("batch.html");
    browser.click("[data-filter='wrong par']");
    browser.click("[data-filter='invalid']");
    browser.click("tbody .status");
    assert_eq!(browser.text("#level-name"), HOSTILE);
    assert!(browser.text("#facts").ends_with("p.json:1"));
    let text = browser.value("$('#level pre').textContent");
    let puzzle: klotski::Puzzle = text.as_str().unwrap().parse().unwrap();
    assert_eq!((puzzle.name(), puzzle.code()), (Some(HOSTILE), Some("1A9BF0C".into())));
    assert!(is_solved(browser, "#goal") && !is_solved(browser, "#stage"));
    browser.press(END);
    assert!(browser.text("#caption").starts_with("81 of 81") && is_solved(browser, "#stage"));
    check_page(browser);
    browser.click("#level .copy");
    assert_eq!(browser.value("String(getSelection()).trim()"), text.as_str().unwrap().trim());

    browser.click("#later");
    assert_eq!(browser.texts("#level-name, #player, #level pre"), ["Broken"]);
    browser.press(ESCAPE);
    wait_at_most(30, || browser.texts("#level").is_empty());

    browser.open("limits.html");
    browser.click("#filter");
    browser.press("solved");
    browser.click("tbody .status");
    assert!(browser.text("#advice").ends_with("run it again with --solutions."));
}

fn census(browser: &Browser, shell: &Shell) {
    browser.open("census.html");
    let mut census = shell.json("census --board 4x4 --empty 2..3");
    let Value::Array(sets) = census["sets"].take() else { panic!("{census}") };
    assert_eq!(browser.texts("tbody tr").len(), sets.len());
    assert!(is_solved(browser, "#goal") && !is_solved(browser, ".gallery"));
    assert_eq!(browser.texts(".plot .label")[1], "layouts (logarithmic scale)");
    let bars = "Math.min(...[...$('.marks').children].map((bar) => bar.getAttribute('height')))";
    assert!(browser.value(bars).as_f64().unwrap() > 10.0);
    check_page(browser);

    let most = sets.iter().filter_map(|set| set["layouts"].as_u64()).max().unwrap();
    for typed in [grouped(most), most.to_string()] {
        browser.click("#filter");
        browser.press(&typed);
        assert_eq!(browser.texts("tbody [data-label=layouts]")[0], grouped(most));
        browser.click("#clear");
    }
}

fn game(browser: &Browser) {
    browser.open("game.html");
    assert_eq!(browser.texts(".gallery figure b")[5], "7 moves");
    assert!(!is_solved(browser, ".gallery"));
    check_page(browser);
}

fn saved_charts(browser: &Browser, shell: &Shell) {
    for (figure, file, words) in [
        ("#graph", "the-state-graph.svg", "moves from the goal"),
        (".plot", "distance-from-the-start.svg", "moves from the start"),
    ] {
        browser.open("classic.html");
        assert_eq!(browser.texts("figure:has(.chart)").len(), browser.texts(".save").len());
        browser.click(&format!("{figure} .save"));
        shell.wait_for(file, "</svg>");
        browser.open(file);
        assert_eq!(
            browser.value("[document.documentElement.tagName, $$('parsererror, img').length]"),
            json!(["svg", 0])
        );
        assert!(browser.texts("text").contains(&words.into()));
        assert!(browser.value("document.title").as_str().unwrap().starts_with(HOSTILE));
    }
}

fn animation(browser: &Browser) {
    browser.open("animation.svg");
    let length = browser.value("$('animate').getSimpleDuration()").as_f64().unwrap();
    for (time, caption, is_over) in [(0.1, "start", false), (length - 0.1, "81. B →", true)] {
        browser.value(&format!("($('svg').pauseAnimations(), $('svg').setCurrentTime({time}))"));
        wait_at_most(30, || browser.texts(".panel [visibility] text") == [caption]);
        assert_eq!(is_solved(browser, "svg"), is_over);
    }
}
