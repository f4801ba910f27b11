//! 20 clients do 10,000 actions on a shared party, while its server is killed and started again.
//!
//! `cargo bench --bench party`. Each of ten `srd5` characters has two clients: its player's link, and the game master's
//! way to its sheet. Each client acts twice a second, sends a request again until it is answered, and follows the
//! news as a page does. The game master's screen follows too. All of it is on loopback.

use std::{
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    sync::{
        Mutex, RwLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

const CHARACTERS: [&str; 10] =
    ["bren", "dagna", "fennick", "helja", "ilvane", "korga", "maren", "orrax", "pip", "sefa"];
const CLIENTS: usize = 2 * CHARACTERS.len();
/// How many actions each client does.
const TURNS: usize = 500;
const PAUSE: Duration = Duration::from_millis(500);
const KILLS: usize = 10;

/// Each client has a tally of its own, so a lost action and a doubled one cannot make up for each other.
const HOUSE_RULES: &str = r#"use srd5
input first_tally: Int now = 0
input second_tally: Int now = 0
action take_turn(client: Int, turn: Int) "Turn" {
  let is_first = client // 2 * 2 == client
  first_tally += 1 when is_first
  second_tally += 1 when not is_first
  do hurt(1) when turn // 2 * 2 != turn
  do heal(1) when turn // 2 * 2 == turn
  say "You roll {throw(d20)}." when turn // 2 * 2 == turn
}
section Tallies { show "tallies:{first_tally}:{second_tally}:" "Tallies", do take_turn }
"#;

/// The server, which ends with this.
struct Server(Child);

/// What the clients share.
#[derive(Default)]
struct Run {
    host: RwLock<String>,
    /// When each client first sent each of its actions.
    sent: [Mutex<Vec<Instant>>; CLIENTS],
    answered: AtomicUsize,
    sent_again: AtomicUsize,
    /// Whether a client has given up, so that nobody waits for its actions.
    has_failed: AtomicBool,
}

/// A connection that is made again whenever it breaks.
struct Connection<'a>(&'a Run, Option<BufReader<TcpStream>>);

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, examples) = (folder.path(), Path::new(env!("CARGO_MANIFEST_DIR")).join("rulebooks/srd5/examples"));
    fs::create_dir(folder.join("party")).unwrap();
    fs::write(folder.join("house.rules"), HOUSE_RULES).unwrap();
    for name in CHARACTERS {
        let text = fs::read_to_string(examples.join(format!("{name}.rules"))).unwrap();
        fs::write(folder.join(format!("party/{name}.rules")), format!("use \"../house.rules\"\n{text}")).unwrap();
    }
    let run = Run::default();
    let (mut server, links) = Server::start(folder, &run, &["--port", "0"]);
    let screen = Connection(&run, None).ask(&format!("{}party", links[0]), None)["html"].to_string();
    let ids = screen.split("data-id=\\\"").skip(1).map(|card| &card[..8]);
    let paths: Vec<_> =
        links[1..].iter().zip(ids).flat_map(|(link, id)| [link.clone(), format!("{}sheets/{id}/", links[0])]).collect();
    assert_eq!(paths.len(), CLIENTS);

    let (start, mut outages) = (Instant::now(), Vec::new());
    let [answers, on_sheets, on_the_screen] = thread::scope(|scope| {
        let (run, clients) = (&run, paths.iter().enumerate());
        let actors: Vec<_> = clients.clone().map(|(client, path)| scope.spawn(move || run.act(client, path))).collect();
        let sheets: Vec<_> =
            clients.map(|(client, path)| scope.spawn(move || run.follow_a_sheet(client, path))).collect();
        let screen = vec![scope.spawn(|| run.follow_the_screen(&links[0]))];
        for kill in 1..=KILLS {
            while run.answered.load(SeqCst) < kill * CLIENTS * TURNS / (KILLS + 1) && !actors[0].is_finished() {
                thread::sleep(Duration::from_millis(1));
            }
            let killed = Instant::now();
            server.kill();
            let again;
            (server, again) = Server::start(folder, run, &[]);
            assert_eq!(again, links);
            outages.push(killed..Instant::now());
        }
        let joined = |threads: Vec<thread::ScopedJoinHandle<'_, Vec<_>>>| {
            threads.into_iter().map(|thread| thread.join()).collect::<Vec<_>>()
        };
        let answers = joined(actors);
        run.has_failed.store(answers.iter().any(Result::is_err), SeqCst);
        [answers, joined(sheets), joined(screen)]
            .map(|all| all.into_iter().flat_map(Result::unwrap).collect::<Vec<_>>())
    });
    server.kill();

    for name in CHARACTERS {
        let file = format!("party/{name}.rules");
        let tallies = rules(folder).args(["eval", &file, "[first_tally, second_tally]"]).output().unwrap().stdout;
        assert_eq!(String::from_utf8(tallies).unwrap().trim(), format!("[{TURNS}, {TURNS}]"), "{name}");
    }
    assert!(rules(folder).args(["check", "party"]).stdout(Stdio::null()).status().unwrap().success());
    let seconds = answers.iter().map(|(_, end)| *end - start).max().unwrap().as_secs();
    println!(
        "{} actions in {seconds} s, with {KILLS} kills: none lost, none doubled, and every file checks",
        answers.len()
    );
    let longest = outages.iter().map(|outage| outage.end - outage.start).max().unwrap();
    println!("{} were sent again; the server was back within {} ms", run.sent_again.load(SeqCst), longest.as_millis());
    println!(
        "{:<28} {:>7} {:>9} {:>9} {:>9}   99% with outages",
        "from sending an action to", "changes", "median", "99%", "slowest"
    );
    for (name, times) in [
        ("its answer", answers),
        ("the other client's new page", on_sheets),
        ("the game master's screen", on_the_screen),
    ] {
        assert_eq!(times.len(), CLIENTS * TURNS, "{name}");
        let meets_no_outage =
            |(sent, seen): &&(Instant, Instant)| outages.iter().all(|it| *seen < it.start || it.end < *sent);
        let (clear, all) = (in_order(times.iter().filter(meets_no_outage)), in_order(times.iter()));
        let at = |times: &[f64], percent: usize| times[(times.len() - 1) * percent / 100];
        let [median, most, slowest] = [50, 99, 100].map(|percent| at(&clear, percent));
        println!(
            "{name:<28} {:>7} {median:>6.1} ms {most:>6.1} ms {slowest:>6.1} ms   {:.1} ms",
            clear.len(),
            at(&all, 99)
        );
    }
}

/// The milliseconds between each pair, the shortest first.
fn in_order<'a>(times: impl Iterator<Item = &'a (Instant, Instant)>) -> Vec<f64> {
    let mut all: Vec<_> = times.map(|(sent, seen)| (*seen - *sent).as_secs_f64() * 1000.0).collect();
    all.sort_by(f64::total_cmp);
    all
}

fn rules(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rules"));
    command.current_dir(folder).env("XDG_STATE_HOME", folder.join("state"));
    command
}

/// The two tallies on a page.
fn tallies_on(drawn: &Value) -> [usize; 2] {
    let mut numbers = drawn["html"].as_str().unwrap().split_once(">tallies:").unwrap().1.split(':');
    [(); 2].map(|()| numbers.next().unwrap().parse().unwrap())
}

impl Run {
    /// Does a client's actions, and gives when each was sent and answered.
    fn act(&self, client: usize, path: &str) -> Vec<(Instant, Instant)> {
        let mut connection = Connection(self, None);
        let take_turn = |turn: usize| {
            // The pauses vary from half to one and a half times the mean, so the clients fall in and out of step.
            thread::sleep(PAUSE / 2 + PAUSE * ((client * 7919 + turn * turn * (2 * client + 31)) % 101) as u32 / 100);
            let arguments = json!({ "client": client.to_string(), "turn": turn.to_string() });
            let change = json!({ "do": "act", "action": "take_turn", "arguments": arguments });
            let (body, sent) = (json!({ "view": { "playing": true }, "change": change }), Instant::now());
            self.sent[client].lock().unwrap().push(sent);
            let drawn = connection.ask(&format!("{path}sheet"), Some((&format!("{client}-{turn}"), &body)));
            assert_eq!(tallies_on(&drawn)[client % 2], turn, "client {client}");
            self.answered.fetch_add(1, SeqCst);
            (sent, Instant::now())
        };
        (1..=TURNS).map(take_turn).collect()
    }

    /// Keeps a client's page up to date, and gives when each action of its companion was sent and seen.
    fn follow_a_sheet(&self, client: usize, path: &str) -> Vec<(Instant, Instant)> {
        let (mut connection, mut mark, mut times) = (Connection(self, None), String::new(), Vec::new());
        let mut drawn_at = Value::Null;
        while times.len() < TURNS && !self.has_failed.load(SeqCst) {
            mark = connection.ask(&format!("{path}news?after={mark}"), None)["mark"].as_str().unwrap().into();
            let revision = connection.ask(&format!("{path}revision"), None);
            if revision != drawn_at {
                let drawn =
                    connection.ask(&format!("{path}sheet"), Some(("", &json!({ "view": { "playing": true } }))));
                let (seen, sent) = (Instant::now(), self.sent[client ^ 1].lock().unwrap());
                times.extend(sent[times.len()..tallies_on(&drawn)[(client ^ 1) % 2]].iter().map(|sent| (*sent, seen)));
                drawn_at = drawn["revision"].clone();
            }
        }
        times
    }

    /// Follows the game master's screen, and gives when each action was sent and seen in its log.
    fn follow_the_screen(&self, path: &str) -> Vec<(Instant, Instant)> {
        let (mut connection, mut mark, mut times, mut known) =
            (Connection(self, None), String::new(), Vec::new(), [0; CLIENTS]);
        while times.len() < CLIENTS * TURNS && !self.has_failed.load(SeqCst) {
            let (news, seen) = (connection.ask(&format!("{path}party?after={mark}"), None), Instant::now());
            for entry in news["html"].as_str().unwrap().split(" Turn (").skip(1) {
                let (client, turn) = entry.split(')').next().unwrap().split_once(", ").unwrap();
                let [client, turn] = [client, turn].map(|number| number.parse::<usize>().unwrap());
                let sent = self.sent[client].lock().unwrap();
                times.extend(sent[known[client]..turn.max(known[client])].iter().map(|sent| (*sent, seen)));
                known[client] = known[client].max(turn);
            }
            mark = news["mark"].as_str().unwrap().into();
        }
        times
    }
}

impl Connection<'_> {
    /// The answer to a request, which is posted with a name if it has a body, and sent until it is answered.
    fn ask(&mut self, path: &str, posted: Option<(&str, &Value)>) -> Value {
        for attempt in 0..6000 {
            match self.try_once(path, posted) {
                Ok((200, body)) => return serde_json::from_slice(&body).unwrap(),
                Ok((429, _)) => {}
                Ok((status, body)) => panic!("{status}: {}", String::from_utf8_lossy(&body)),
                Err(_) => self.1 = None,
            }
            self.0
                .sent_again
                .fetch_add((attempt == 0 && posted.is_some_and(|(name, _)| !name.is_empty())).into(), SeqCst);
            thread::sleep(Duration::from_millis(10));
        }
        panic!("{path} is not answered")
    }

    fn try_once(&mut self, path: &str, posted: Option<(&str, &Value)>) -> io::Result<(u16, Vec<u8>)> {
        let host = self.0.host.read().unwrap().clone();
        let stream = match &mut self.1 {
            Some(stream) => stream,
            none => none.insert(BufReader::new(TcpStream::connect(&host)?)),
        };
        let request = match posted.map(|(name, body)| (name, body.to_string())) {
            None => format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n"),
            Some((name, body)) => format!(
                "POST {path} HTTP/1.1\r\nHost: {host}\r\nIdempotency-Key: {name}\r\nContent-Type: application/json\r\n\
                 Content-Length: {}\r\n\r\n{body}",
                body.len()
            ),
        };
        stream.get_mut().write_all(request.as_bytes())?;
        let head: Vec<_> =
            stream.lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty)).collect::<io::Result<_>>()?;
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.ok_or(io::ErrorKind::UnexpectedEof)?];
        stream.read_exact(&mut body)?;
        Ok((head[0][9..12].parse().unwrap(), body))
    }
}

impl Server {
    /// Starts a server, and gives the paths of the game master's screen and of each link.
    fn start(folder: &Path, run: &Run, arguments: &[&str]) -> (Self, Vec<String>) {
        let mut command = rules(folder);
        command.args(["serve", "party", "--share", "--address", "127.0.0.1"]).args(arguments);
        let mut server = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
        let paths = lines.take_while(|line| !line.starts_with("Nothing is")).filter_map(|line| {
            let (host, path) = line.split_once("http://")?.1.split_once('/')?;
            *run.host.write().unwrap() = host.into();
            Some(format!("/{path}"))
        });
        (server, paths.collect())
    }

    fn kill(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}
