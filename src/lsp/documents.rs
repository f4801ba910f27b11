//! The files that the editor has open, and places in any file.

use std::rc::Rc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Location,
    TextDocumentContentChangeEvent as Event, Uri,
};
use lsp_server::ErrorCode;
use rustc_hash::FxHashMap;

use super::{
    Refusal, Server,
    positions::Lines,
    server::Change,
    uris::{path_of, uri_of},
};
use crate::{Place, source::Origin};

/// A file that the editor has open.
pub(super) struct OpenFile {
    /// Its address, as the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub lines: Rc<Lines>,
    /// Whether diagnostics have been sent for this version.
    pub is_published: bool,
}

impl Server {
    pub fn opened(&mut self, DidOpenTextDocumentParams { text_document: document }: DidOpenTextDocumentParams) {
        self.take_text(document.uri, document.version, Rc::new(Lines::new(document.text, self.editor.encoding)));
    }

    pub fn edited(&mut self, params: DidChangeTextDocumentParams) {
        let uri = params.text_document.text_document_identifier.uri;
        let Some(open) = self.open.get(&self.file(&uri)) else { return };
        let apply = |lines: Rc<Lines>, change| {
            let text = match change {
                Event::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                Event::TextDocumentContentChangePartial(part) => {
                    let bytes = lines.bytes(part.range);
                    [&lines.text[..bytes.start], &part.text, &lines.text[bytes.end..]].concat()
                }
            };
            Rc::new(Lines::new(text, self.editor.encoding))
        };
        let lines = params.content_changes.into_iter().fold(open.lines.clone(), apply);
        self.take_text(uri, params.text_document.version, lines);
    }

    pub fn closed(&mut self, params: DidCloseTextDocumentParams) {
        let file = self.file(&params.text_document.uri);
        self.open.remove(&file);
        self.workspace.close(&file);
        self.changed = Some(Change::Anything);
    }

    fn take_text(&mut self, uri: Uri, version: i32, lines: Rc<Lines>) {
        let file = self.file(&uri);
        self.workspace.set_text(&file, &lines.text);
        self.open.insert(file.clone(), OpenFile { uri, version, lines, is_published: false });
        let change = Change::Text(file);
        self.changed = Some(if self.changed.as_ref().is_none_or(|earlier| *earlier == change) {
            change
        } else {
            Change::Anything
        });
    }

    /// The file at an address. One that is no `file:`, such as an untitled buffer, goes by the address itself.
    pub fn file(&self, uri: &Uri) -> Origin {
        if let Some((file, _)) = self.open.iter().find(|(_, open)| open.uri == *uri) {
            return file.clone();
        }
        let Some(path) = path_of(&uri.0) else { return Origin::Disk(uri.0.clone().into()) };
        let path = self.workspace.canonical(&path);
        self.copies.original(&path).unwrap_or(Origin::Disk(path))
    }

    /// The file at an address, with its text.
    pub fn read(&self, uri: &Uri) -> Result<(Origin, Rc<Lines>), Refusal> {
        let file = self.file(uri);
        let saved = || Some(Rc::new(Lines::new(self.workspace.text(&file)?, self.editor.encoding)));
        let lines = self.open.get(&file).map(|open| open.lines.clone()).or_else(saved);
        let unreadable = || Refusal(ErrorCode::RequestFailed, format!("{uri} is not open, and cannot be read."));
        Ok((file, lines.ok_or_else(unreadable)?))
    }

    /// The address by which the editor knows a file.
    pub fn uri(&self, file: &Origin) -> Option<Uri> {
        match (self.open.get(file), file) {
            (Some(open), _) => Some(open.uri.clone()),
            (None, Origin::Bundled(path)) => uri_of(&self.copies.path(path)?),
            (None, Origin::Disk(path)) => {
                let as_known =
                    self.roots.iter().find_map(|(root, known)| Some(known.join(path.strip_prefix(root).ok()?)));
                uri_of(as_known.as_ref().unwrap_or(path))
            }
            (None, Origin::Typed) => None,
        }
    }

    /// Something that turns places into locations.
    pub fn locator(&self) -> Locator<'_> {
        Locator { server: self, files: FxHashMap::default() }
    }
}

/// Turns places into locations, and finds the lines of each file once.
pub(super) struct Locator<'a> {
    server: &'a Server,
    files: FxHashMap<Origin, Option<(Uri, Lines)>>,
}

impl Locator<'_> {
    /// The location of a place, unless its file has no address.
    pub fn locate(&mut self, place: &Place) -> Option<Location> {
        let (server, source) = (self.server, &place.source);
        let read = || Some((server.uri(&source.origin)?, Lines::new(source.text.clone(), server.editor.encoding)));
        let (uri, lines) = self.files.entry(source.origin.clone()).or_insert_with(read).as_ref()?;
        Some(Location::new(uri.clone(), lines.range(place.range.clone())))
    }
}
