//! `rules serve`, asked over HTTP as its page asks.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Stdio},
    time::Duration,
};

use serde_json::{Value, json};

use crate::support::Project;

mod choosing;
mod following;
mod other_characters;
mod playing;

const GAME: &str = r#"book game "A game"
levels 1..3
kind ability { input base: Int in 3..18 = 10 }
ability Str "Strength"
kind class { power: Int; max_copies = none; might += power * copies }
class Fighter { power = 2 }
class Mage { power = 1 }
kind feat
feat Cleave { require Str.base >= 13 }
feat Dodge
kind item { max_copies = none; option called: Text = ""; option plus: Int in 0..5 = 0 }
item Sword
choice class: class each level
choice feats: [feat] { budget = level }
choice gear: [item]
input motto: Text?
input share: Number = 0
input hurt: Bool = false
might = Str.base
section Main { show might, motto }
"#;

const HERO: &str =
    "use \"game.rules\"\n\ncharacter Hero {\n  Str.base = 12 # rolled\n  level 1..2 { class = Fighter }\n}\n";

/// A server in a folder of its own.
struct Server {
    project: Project,
    process: Child,
    host: String,
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        Self::start_by(|project| project.command(&[&["serve", "--port", "0"], arguments].concat()))
    }

    fn start_by(command: impl FnOnce(&Project) -> std::process::Command) -> Self {
        let project = Project::new().file("game.rules", GAME).file("hero.rules", HERO);
        let project = project.file("house.rules", "use \"game.rules\"\nfeat Parry\n");
        let (process, host) = Self::spawn(command(&project));
        Self { project, process, host }
    }

    /// Kills the server, and starts another in the same folder.
    fn restart(&mut self, arguments: &[&str]) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        (self.process, self.host) = Self::spawn(self.project.command(&[&["serve", "--port", "0"], arguments].concat()));
    }

    fn spawn(mut command: std::process::Command) -> (Child, String) {
        let (mut process, mut line) = (command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let host = line.split("http://").nth(1).unwrap().trim().trim_end_matches('/').to_owned();
        (process, host)
    }

    /// The status and the body of the answer to a request with these first lines.
    fn ask(&self, head: &str, body: &str) -> (u16, String) {
        let answer = self.whole_answer(head, body);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn whole_answer(&self, head: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn post(&self, headers: &str, body: &str) -> (u16, String) {
        let (host, length) = (&self.host, body.len());
        let json = "Content-Type: application/json";
        self.ask(&format!("POST /sheet HTTP/1.1\r\nHost: {host}\r\n{json}\r\nContent-Length: {length}{headers}"), body)
    }

    fn try_change(&self, level: Option<u16>, change: Value) -> (u16, String) {
        self.post("", &json!({ "view": { "level": level }, "change": change }).to_string())
    }

    /// The page's contents after a change that must be made.
    #[track_caller]
    fn change(&self, level: Option<u16>, change: Value) -> String {
        let (status, body) = self.try_change(level, change);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str::<Value>(&body).unwrap()["html"].as_str().unwrap().into()
    }

    #[track_caller]
    fn saved(&self) -> String {
        self.change(None, json!({ "do": "save" }));
        self.file("hero.rules")
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.project.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.project.path().join(name), text).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn set(input: &str, value: impl Into<Value>) -> Value {
    json!({ "do": "set", "input": input, "value": value.into() })
}

fn pick(deed: &str, choice: &str, entry: &str) -> Value {
    json!({ "do": deed, "choice": choice, "pick": { "entry": entry } })
}

#[test]
fn saving_writes_the_smallest_edit_and_nothing_before() {
    let server = Server::start(&["hero.rules"]);
    assert!(server.change(Some(1), set("Str.base", "15")).contains(">17</button>"));
    assert!(server.change(None, Value::Null).contains(">19</button>"));
    assert_eq!(server.file("hero.rules"), HERO);
    assert_eq!(server.saved(), HERO.replace("12", "15"));
    server.change(None, json!({ "do": "undo" }));
    assert_eq!(server.saved(), HERO);
    server.change(None, json!({ "do": "redo" }));
    assert_eq!(server.saved(), HERO.replace("12", "15"));
}

#[test]
fn a_change_and_its_opposite_leave_the_file_as_it_was() {
    let server = Server::start(&["hero.rules"]);
    for (level, there, back) in [
        (None, set("hurt", true), set("hurt", false)),
        (None, set("motto", "Onward"), set("motto", Value::Null)),
        (Some(2), set("Str.base", "13"), set("Str.base", "12")),
        (Some(2), set("share", "1/3"), json!({ "do": "reset", "input": "share" })),
        (Some(1), pick("take", "feats", "Dodge"), pick("drop", "feats", "Dodge")),
        (None, json!({ "do": "add_level" }), json!({ "do": "remove_level" })),
    ] {
        server.change(level, there.clone());
        assert_ne!(server.saved(), HERO, "{there}");
        server.change(level, back);
        assert_eq!(server.saved(), HERO, "{there}");
    }
}

#[test]
fn a_pick_of_an_earlier_level_is_given_up_and_kept_again() {
    let server = Server::start(&["hero.rules"]);
    server.change(Some(1), pick("take", "feats", "Dodge"));
    let before = server.saved();
    server.change(Some(2), pick("drop", "feats", "Dodge"));
    assert!(server.saved().contains("level 2 { feats -= [Dodge] }"));
    let refused = (422, "This is given up at level 2. Take that back first.".into());
    assert_eq!(server.try_change(Some(1), pick("drop", "feats", "Dodge")), refused);
    server.change(Some(2), pick("take", "feats", "Dodge"));
    assert_eq!(server.saved(), before);
}

#[test]
fn copies_are_counted_wherever_they_stand() {
    let server = Server::start(&["hero.rules"]);
    let with = |lines: &str| HERO.replace("  level", &format!("{lines}  level"));
    server.write("hero.rules", &with("  gear = [Sword * 3]\n  gear = [Sword * 2]\n"));
    let count = |copies| json!({ "do": "count", "choice": "gear", "pick": { "entry": "Sword" }, "copies": copies });
    server.change(Some(1), count(80));
    assert_eq!(server.saved(), with("  gear = [Sword * 3]\n  gear = [Sword * 77]\n"));
    server.change(Some(1), count(1));
    assert_eq!(server.saved(), with("  gear = [Sword]\n"));
}

#[test]
fn typed_text_stays_data() {
    let server = Server::start(&["hero.rules"]);
    let text = "\" } {1 + 1} \\ # <script>\nuse gamma";
    assert!(!server.change(None, set("motto", text)).contains("<script>"));
    let sword = json!({ "entry": "Sword", "options": { "called": text, "plus": "0" } });
    server.change(None, json!({ "do": "take", "choice": "gear", "pick": sword }));
    server.change(None, json!({ "do": "rename", "name": "{might}\"" }));
    assert!(!server.saved().contains("plus"));
    let value =
        |formula| server.project.run(&["eval", "hero.rules", formula, "--format", "json"]).json()["value"].take();
    assert_eq!([value("motto"), value("gear[1].called")], [text, text]);
    assert_eq!(server.project.run(&["sheet", "hero.rules", "--format", "json"]).json()["title"], "{might}\"");
}

#[test]
fn a_blank_character_is_saved_under_a_new_name_with_its_books() {
    let server = Server::start(&["game.rules", "--with", "house.rules"]);
    server.change(Some(1), json!({ "do": "rename", "name": "Ann Lee" }));
    server.change(Some(1), pick("take", "class", "Mage"));
    server.change(Some(1), pick("take", "feats", "Parry"));
    let save = |name| server.try_change(None, json!({ "do": "save", "name": name })).0;
    assert_eq!(["../ann", "a/b", ".ann", "", "book", "hero"].map(save), [422, 422, 422, 422, 422, 409]);
    assert_eq!((save("ann"), server.file("hero.rules")), (200, HERO.into()));
    let body = "character AnnLee {\n  level 1 { class = Mage; feats = [Parry] }\n}\n";
    assert_eq!(server.file("ann.rules"), format!("use \"game.rules\"\nuse \"house.rules\"\n\n{body}"));
    server.project.run(&["check", "ann.rules", "--deny-warnings"]).fine();
    assert_eq!(fs::read_dir(server.project.path()).unwrap().count(), 4);
}

#[test]
fn a_file_that_takes_from_a_house_rule_on_top_comes_to_use_it() {
    let hero = HERO.replace("game.rules", "../game.rules");
    let server = Server::start_by(|project| {
        fs::create_dir(project.path().join("party")).unwrap();
        fs::write(project.path().join("party/hero.rules"), &hero).unwrap();
        project.command(&["serve", "--port", "0", "party/hero.rules", "--with", "house.rules"])
    });
    let saved_with = |feat| {
        server.change(Some(1), pick("take", "feats", feat));
        server.change(None, json!({ "do": "save" }));
        server.file("party/hero.rules")
    };
    assert!(!saved_with("Dodge").contains("house.rules"));
    assert!(saved_with("Parry").starts_with("use \"../game.rules\"\nuse \"../house.rules\"\n\ncharacter Hero {"));
    assert_eq!(server.project.run(&["eval", "party/hero.rules", "has(Parry)"]).fine().trim(), "true");
}

#[test]
fn a_bundled_example_is_saved_under_a_new_name() {
    let server = Server::start(&["mcs", "--character", "Ghoul"]);
    assert_eq!(server.try_change(None, json!({ "do": "save" })), (422, "Give the new file a name.".into()));
    server.change(None, json!({ "do": "save", "name": "ghoul.rules" }));
    assert_eq!(server.file("ghoul.rules"), include_str!("../../rulebooks/mcs/examples/ghoul.rules"));
}

#[test]
fn lines_of_set_are_the_first_unsaved_change() {
    let server = Server::start(&["hero.rules", "--set", "hurt = true", "--set", "gear += [Sword]"]);
    assert_eq!(server.saved(), HERO.replace("}\n}", "}\n\n  now { hurt = true; gear += [Sword] }\n}"));
}

#[test]
fn a_file_changed_on_disk_is_followed_or_else_left_alone() {
    let server = Server::start(&["hero.rules"]);
    server.write("hero.rules", &HERO.replace("12", "3"));
    assert!(server.change(None, set("hurt", true)).contains(">7</button>"));
    server.write("hero.rules", HERO);
    let refused = (409, "hero.rules has changed on disk, so nothing was overwritten.".into());
    assert_eq!(server.try_change(None, json!({ "do": "save" })), refused);
    server.change(None, json!({ "do": "save", "name": "mine" }));
    assert!(server.file("mine.rules").contains("hurt = true"));
    assert_eq!(server.file("hero.rules"), HERO);
}

#[test]
fn a_character_renamed_on_disk_is_followed() {
    let server = Server::start(&["hero.rules"]);
    server.write("hero.rules", &HERO.replace("Hero", "Ann"));
    server.change(Some(1), set("Str.base", "15"));
    assert_eq!(server.saved(), HERO.replace("Hero", "Ann").replace("12", "15"));
}

#[test]
fn what_belongs_to_play_is_offered_under_now_unless_a_level_sets_it() {
    let server = Server::start(&["hero.rules"]);
    server.write("game.rules", &GAME.replace("hurt: Bool", "hurt: Bool now").replace("[item]", "[item] now"));
    let offered = |level| ["field-hurt", "Add Gear"].map(|control| server.change(level, Value::Null).contains(control));
    assert_eq!([offered(None), offered(Some(1)), offered(Some(2))], [[true; 2], [false; 2], [false; 2]]);
    server.change(Some(2), set("hurt", true));
    assert_eq!([offered(Some(1)), offered(Some(2))], [[false; 2], [true, false]]);
}

#[test]
fn next_and_undo_lead_to_their_places() {
    let server = Server::start(&["hero.rules"]);
    let answer = |level, change| serde_json::from_str::<Value>(&server.try_change(level, change).1).unwrap();
    let next = answer(None, json!({ "do": "next" }));
    assert_eq!((&next["view"]["level"], &next["view"]["choice"]), (&json!(1), &json!("feats")));
    server.change(Some(2), set("Str.base", "13"));
    let undone = answer(None, json!({ "do": "undo" }));
    assert_eq!(undone["notice"], "Undid setting Strength base to 13 at level 2.");
    assert_eq!((&undone["view"]["level"], &undone["focus"]), (&json!(2), &json!("input-ability::Str.base")));
}

#[test]
fn a_character_is_complete_once_nothing_is_left_to_do() {
    let server = Server::start(&["hero.rules"]);
    assert!(server.change(Some(1), pick("take", "feats", "Dodge")).contains("1 to do"));
    assert!(server.change(Some(2), json!({ "do": "leave", "task": "2 Feats: 1 left" })).contains("✓ Complete"));
}

#[test]
fn a_broken_book_keeps_the_last_good_sheet() {
    let server = Server::start(&["hero.rules"]);
    server.write("game.rules", &GAME.replace("might = Str.base", "might = Str.bass + 100"));
    let page = server.change(None, Value::Null);
    assert!(page.contains("game.rules has an error") && page.contains("bass") && page.contains(">16</button>"));
    assert_eq!(server.try_change(None, set("hurt", true)).0, 409);
    server.write("game.rules", &GAME.replace("might = Str.base", "might = Str.base + 1"));
    let page = server.change(None, Value::Null);
    assert!(!page.contains("has an error") && page.contains(">17</button>"));
}

#[test]
fn a_bad_request_is_refused_and_loses_nothing() {
    let server = Server::start(&["hero.rules"]);
    server.change(Some(1), set("Str.base", "15"));
    for (change, message) in [
        (set("Str.base", "1; hurt = true"), "“1; hurt = true” is not a whole number."),
        (set("share", "1/0"), "“1/0” is not a number, such as 3, 0.5 or 1/3."),
        (set("might", "3"), "There is no input or choice `might`."),
        (set("feats", "Dodge"), "`feats` is no input."),
        (pick("take", "class", "Mage"), "Class belongs to a level, and not to now."),
        (pick("drop", "feats", "Dodge"), "That was not chosen now."),
    ] {
        assert_eq!(server.try_change(None, change), (422, message.into()));
    }
    assert_eq!(server.try_change(None, pick("take", "feats", "Mage")).0, 422);
    assert_eq!(["", "{", "{\"change\": {\"do\": \"fly\"}}"].map(|body| server.post("", body).0), [400; 3]);
    let ask =
        |line: &str, headers: &str| server.ask(&format!("{line} HTTP/1.1\r\nHost: {}{headers}", server.host), "").0;
    assert_eq!(["GET /hero.rules", "GET /assets/../hero.rules", "GET /assets/"].map(|line| ask(line, "")), [404; 3]);
    assert_eq!(ask("GET /sheet", ""), 405);
    assert_eq!(ask("GET /", &format!("\r\nCookie: {}", "x".repeat(64 * 1024))), 431);
    assert_eq!(ask("POST /sheet", "\r\nContent-Type: text/plain"), 415);
    assert_eq!(ask("POST /sheet", "\r\nContent-Type: application/json\r\nContent-Length: 99999999999"), 413);
    assert_eq!(server.saved(), HERO.replace("12", "15"));
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start(&["hero.rules"]);
    let port = server.host.strip_prefix("127.0.0.1:").unwrap();
    let with_host = |host: String| server.ask(&format!("GET / HTTP/1.1\r\nHost: {host}"), "").0;
    assert_eq!(with_host(format!("localhost:{port}")), 200);
    let foreign = [format!("example.test:{port}"), format!("localhost.example.test:{port}"), "localhost".into()];
    assert_eq!(foreign.map(with_host), [403; 3]);
    assert_eq!(server.ask("GET / HTTP/1.0", "").0, 403);
    let with_origin = |origin: &str| server.post(&format!("\r\nOrigin: {origin}"), "{}").0;
    assert_eq!(with_origin(&format!("http://{}", server.host)), 200);
    assert_eq!(["http://example.test", "null", "http://127.0.0.1:1"].map(with_origin), [403; 3]);
}

#[test]
fn stalled_clients_do_not_block_the_others() {
    let server = Server::start(&["hero.rules"]);
    let head = format!("POST /sheet HTTP/1.1\r\nHost: {}\r\nContent-Type: application/json\r\n", server.host);
    let stalled = [head.clone(), format!("{head}Content-Length: 9\r\n\r\n{{")].map(|start| {
        let mut stream = TcpStream::connect(&server.host).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    assert_eq!(server.post("", "{}").0, 200);
    for mut stream in stalled {
        stream.set_nonblocking(true).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
}

#[test]
fn a_busy_port_says_what_to_do() {
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = busy.local_addr().unwrap().port().to_string();
    let output = Project::new().file("game.rules", GAME).run(&["serve", "game.rules", "--port", &port]);
    assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    assert!(output.stderr.contains(&format!("port {port} is in use")) && output.stderr.contains("`--port 0`"));
}

#[cfg(target_os = "linux")]
#[test]
fn saving_without_room_keeps_the_old_file() {
    let server = Server::start_by(|project| project.command_with_room(0, "serve hero.rules --port 0"));
    server.change(Some(1), set("Str.base", "15"));
    for save in [json!({ "do": "save" }), json!({ "do": "save", "name": "copy" })] {
        let (status, body) = server.try_change(None, save);
        assert!(status == 409 && body.contains("cannot be written"), "{status} {body}");
    }
    assert_eq!(server.file("hero.rules"), HERO);
    assert_eq!(fs::read_dir(server.project.path()).unwrap().count(), 3);
}

#[test]
fn past_the_limit_of_work_no_candidate_gets_a_verdict() {
    let server = Server::start(&["hero.rules"]);
    let entries: String = (0..100).map(|number| format!("slow Slow{number}\n")).collect();
    let kind = format!("kind slow {{ require {} == 1500 }}", crate::support::SLOW);
    server.write("game.rules", &format!("{GAME}{kind}\n{entries}choice slow: [slow]\n"));
    let (_, page) = server.post("", &json!({ "view": { "choice": "slow" } }).to_string());
    assert!(page.contains("past the limit of 200 million steps") && !page.contains("row-slow"), "{page}");
    let listed = server.project.run(&["options", "hero.rules", "slow"]);
    assert!(listed.stderr.contains("past the limit of 200 million steps"), "{listed:?}");
    assert_eq!((listed.status, listed.stdout.as_str()), (1, ""));
}

#[test]
fn head_is_answered_as_get_is_and_a_wrong_method_is_told_the_right_ones() {
    let server = Server::start(&["hero.rules"]);
    let answer = |line: &str| server.whole_answer(&format!("{line} HTTP/1.1\r\nHost: {}", server.host), "");
    let undated = |head: &str| head.lines().filter(|line| !line.starts_with("date:")).collect::<Vec<_>>().join("\n");
    for path in ["/", "/revision", "/assets/live.js", "/nothing"] {
        let [got, headed] = ["GET", "HEAD"].map(|method| answer(&format!("{method} {path}")));
        let [got, headed] = [&got, &headed].map(|answer| answer.split_once("\r\n\r\n").unwrap());
        assert_eq!((undated(headed.0), headed.1), (undated(got.0), ""));
        assert!(headed.0.contains(&format!("content-length: {}\r", got.1.len())), "{}", headed.0);
    }
    for (line, allowed) in [("GET /sheet", "POST"), ("HEAD /explain", "POST"), ("PUT /", "GET, HEAD")] {
        let answer = answer(line);
        assert!(answer.starts_with("HTTP/1.1 405") && answer.contains(&format!("allow: {allowed}\r")), "{answer}");
    }
}
