//! `rules serve FOLDER`, asked over HTTP on loopback as its pages ask.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::support::Project;

mod confinement;
mod counting_once;
mod links;
mod screen;

const GAME: &str = r#"book game "A game"
input damage: Int now in 0.. = 0
input toughness: Int = 20
input motto: Text = ""
input share: Number = 0
input friend: character?
input rival: character?
kind condition
condition Prone { defense -= 2 }
condition Hidden { defense += 3 }
choice conditions: [condition] now
hp "Hit points" = toughness - damage
defense = 10
courage = toughness // 4 + (friend?.defense ?? 0)
action hurt(amount: Int in 0..) "Take damage" { require hp > 0 else "It is down"; damage += amount }
action rest() { damage = 0 }
action strike() { say "A hit for {throw(1d1 + 40)}, with {hp} left." }
action watch(whom: character) { rival = whom }
action shout(words: Text, force: Dice = 1) { say "{words} {force}" }
section Health { show hp of toughness, do hurt, do rest }
section Defenses { show defense, courage rolls d20 + courage }
section Conditions { show conditions: copies - 1 }
section Notes { show motto, share, rival?.toughness "Rival" }
"#;

/// A party's server, in a folder of its own.
struct Table {
    project: Project,
    arguments: Vec<String>,
    process: Child,
    host: String,
    /// The path of the game master's screen.
    screen: String,
    /// The path of each player's link, by the character's label.
    links: BTreeMap<String, String>,
}

fn character(declaration: &str) -> String {
    format!("use \"../game.rules\"\n\ncharacter {declaration}\n")
}

/// Ada, who reads her friend Bob, and a wolf.
fn project() -> Project {
    Project::new()
        .file("game.rules", GAME)
        .file("party/ada.rules", character("Ada {\n  friend = Bob from \"bob.rules\" # since school\n}"))
        .file("party/bob.rules", character("Bob {\n  toughness = 30\n}"))
        .file("party/foes/wolf.rules", character("Wolf {\n  toughness = 8\n}").replace("../", "../../"))
}

fn hurt(amount: i64) -> Value {
    json!({ "do": "act", "action": "hurt", "arguments": { "amount": amount.to_string() } })
}

fn set(input: &str, value: &str) -> Value {
    json!({ "do": "set", "input": input, "value": value })
}

/// What stands between two texts, after the first place of the first.
#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap_or_else(|| panic!("{start} is not in {text}")).1.split(end).next().unwrap()
}

/// Markup as its words, with one space between them.
fn words(html: &str) -> String {
    let pieces = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Waits for what another thread of the server brings about.
#[track_caller]
fn eventually(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came about");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Table {
    fn unshared(project: Project) -> Self {
        Self::start(project, &[])
    }

    fn shared(project: Project) -> Self {
        Self::start(project, &["--share", "--address", "127.0.0.1"])
    }

    fn start(project: Project, arguments: &[&str]) -> Self {
        let arguments: Vec<_> =
            ["serve", "party", "--port", "0"].iter().chain(arguments).map(|it| it.to_string()).collect();
        let (process, host, screen, links) = Self::spawn(&project, &arguments);
        Self { project, arguments, process, host, screen, links }
    }

    fn spawn(project: &Project, arguments: &[String]) -> (Child, String, String, BTreeMap<String, String>) {
        let mut process =
            project.command(&[]).args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let last = if arguments.contains(&"--share".into()) { "Nothing is encrypted" } else { "Open that" };
        let lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut links = lines.take_while(|line| !line.starts_with(last)).filter_map(|line| {
            let (title, address) = line.split_once("http://")?;
            let (host, path) = address.split_at(address.find('/')?);
            Some((title.trim().to_owned(), host.to_owned(), path.to_owned()))
        });
        let (_, host, screen) = links.next().unwrap();
        (process, host, screen, links.map(|(title, _, path)| (title, path)).collect())
    }

    fn kill(&mut self) {
        drop(self.process.kill());
        self.process.wait().unwrap();
    }

    /// Kills the server, and starts another in the same folder.
    fn restart(&mut self) {
        self.kill();
        (self.process, self.host, self.screen, self.links) = Self::spawn(&self.project, &self.arguments);
    }

    /// The whole answer to a request with these first lines; nothing if the server has gone.
    fn whole_answer(&self, head: &str, body: &str) -> Option<String> {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).ok()?, String::new());
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes()).ok()?;
        stream.read_to_string(&mut answer).ok().filter(|length| *length > 0).map(|_| answer)
    }

    fn ask(&self, head: &str, body: &str) -> (u16, String) {
        let answer = self.whole_answer(head, body).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.ask(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.host), "")
    }

    fn head_of_post(&self, path: &str, headers: &str, body: &str) -> String {
        let json = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        format!("POST {path} HTTP/1.1\r\nHost: {}\r\n{json}{headers}", self.host)
    }

    /// Posts a request, and again while the link has to wait, as a page does.
    fn post(&self, path: &str, headers: &str, body: &Value) -> (u16, String) {
        loop {
            match self.ask(&self.head_of_post(path, headers, &body.to_string()), &body.to_string()) {
                (429, _) => std::thread::sleep(Duration::from_millis(100)),
                answer => return answer,
            }
        }
    }

    /// A sheet's contents, or else the refusal.
    fn sheet(&self, path: &str, headers: &str, view: Value, change: Value) -> Result<String, (u16, String)> {
        match self.post(&format!("{path}sheet"), headers, &json!({ "view": view, "change": change })) {
            (200, body) => Ok(serde_json::from_str::<Value>(&body).unwrap()["html"].as_str().unwrap().into()),
            refusal => Err(refusal),
        }
    }

    /// The play screen after a change, or else the refusal.
    fn play(&self, path: &str, headers: &str, change: Value) -> Result<String, (u16, String)> {
        self.sheet(path, headers, json!({ "playing": true }), change)
    }

    /// The words of the log on a sheet.
    fn log(&self, path: &str) -> String {
        let html = self.sheet(path, "", json!({ "playing": true, "drawer": "log" }), Value::Null).unwrap();
        words(between(&html, "<ol>", "</ol>"))
    }

    /// The contents of the game master's screen.
    fn contents(&self) -> String {
        let (status, body) = self.get(&format!("{}party", self.screen));
        assert_eq!(status, 200, "{body}");
        serde_json::from_str::<Value>(&body).unwrap()["html"].as_str().unwrap().into()
    }

    /// The markup of a character's card, from its id on.
    fn markup_of_card(&self, title: &str) -> Option<String> {
        let contents = self.contents();
        let mut cards = contents.split("data-id=\"").skip(1).map(|card| card.split("</article>").next().unwrap());
        cards.find(|card| card[8..].starts_with(&format!("\" aria-label=\"{title}\""))).map(Into::into)
    }

    fn card(&self, title: &str) -> String {
        self.markup_of_card(title).map(|card| words(&card)).unwrap_or_default()
    }

    fn id(&self, title: &str) -> String {
        self.markup_of_card(title).unwrap()[..8].into()
    }

    /// The path of the game master's own way to a character's sheet.
    fn sheet_of(&self, title: &str) -> String {
        format!("{}sheets/{}/", self.screen, self.id(title))
    }

    /// The words for what came of a deed of the game master, or else its refusal.
    fn deed(&self, request: &str, deed: Value) -> Result<String, String> {
        match self.post(&format!("{}deed", self.screen), &format!("\r\nIdempotency-Key: {request}"), &deed) {
            (200, body) => Ok(words(serde_json::from_str::<Value>(&body).unwrap()["html"].as_str().unwrap_or(""))),
            (_, refusal) => Err(refusal),
        }
    }

    /// A value by the character's file, as another program reads it.
    fn value(&self, file: &str, formula: &str) -> String {
        let output = self.project.run(&["eval", &format!("party/{file}.rules"), formula]);
        assert_eq!(output.status, 0, "{output:?}");
        output.stdout.trim().into()
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.project.path().join(name)).unwrap()
    }

    /// Writes a file all at once, as an editor does.
    fn write(&self, name: &str, text: &str) {
        let draft = self.project.path().join(".draft");
        fs::write(&draft, text).and_then(|()| fs::rename(draft, self.project.path().join(name))).unwrap();
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.kill();
    }
}
