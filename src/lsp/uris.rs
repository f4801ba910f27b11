//! Between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// What is escaped in the path of a URI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The path that a `file:` URI names.
pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    path_text(uri, cfg!(windows)).map(PathBuf::from)
}

/// The `file:` URI of an absolute path.
pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    Some(Uri(uri_text(path.to_str()?, cfg!(windows))))
}

fn path_text(uri: &str, on_windows: bool) -> Option<String> {
    let rest = without_prefix(uri, "file:")?;
    let local = without_prefix(rest, "//localhost").or(rest.strip_prefix("//")).filter(|path| path.starts_with('/'));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8().ok()?;
    if !on_windows {
        return Some(path.into_owned());
    }
    let from_drive = Some(path.trim_start_matches('/')).filter(|path| has_drive(path));
    Some(from_drive.unwrap_or(&path).replace('/', "\\"))
}

fn uri_text(path: &str, on_windows: bool) -> String {
    if !on_windows {
        return format!("file://{}", utf8_percent_encode(path, ESCAPED));
    }
    let path = crate::disk::without_verbatim_prefix(path).replace('\\', "/");
    match has_drive(&path) {
        true => format!("file:///{}{}", &path[..2], utf8_percent_encode(&path[2..], ESCAPED)),
        // The server of `//server/share` is the URI's host.
        false => format!("file:{}", utf8_percent_encode(&path, ESCAPED)),
    }
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// The text after a prefix in either case.
fn without_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_windows_address_gives_its_path() {
        for (uri, path) in [
            ("file:///c%3A/My%20Games/h%C3%A9ros.rules", r"c:\My Games\héros.rules"),
            ("file:///C:/My Games/More.RULES", r"C:\My Games\More.RULES"),
            ("FILE:///D%3a/a%23b.rules", r"D:\a#b.rules"),
            ("file:/c:/a.rules", r"c:\a.rules"),
            ("file://c:/a.rules", r"c:\a.rules"),
            ("file://LOCALHOST/C:/a.rules", r"C:\a.rules"),
            ("file://nas/our%20table/a.rules", r"\\nas\our table\a.rules"),
            ("file:////nas/table/a.rules", r"\\nas\table\a.rules"),
        ] {
            assert_eq!(path_text(uri, true).as_deref(), Some(path), "{uri}");
        }
        assert_eq!(
            [path_text("untitled:1", true), path_text("file:///%FF", true), path_text("fileé", true)],
            [None, None, None]
        );
    }

    #[test]
    fn a_windows_path_gives_its_address_and_comes_back() {
        for (path, uri, back) in [
            (r"\\?\C:\My Games\100%.rules", "file:///C:/My%20Games/100%25.rules", r"C:\My Games\100%.rules"),
            (r"c:\Games/é.rules", "file:///c:/Games/%C3%A9.rules", r"c:\Games\é.rules"),
            (r"\\?\UNC\nas\our table\a.rules", "file://nas/our%20table/a.rules", r"\\nas\our table\a.rules"),
        ] {
            assert_eq!((uri_text(path, true).as_str(), path_text(uri, true).as_deref()), (uri, Some(back)));
        }
    }

    #[test]
    fn elsewhere_a_colon_and_a_backslash_are_part_of_a_name() {
        let (path, uri) = (r"/c:/a\b c.rules", "file:///c%3A/a%5Cb%20c.rules");
        assert_eq!((uri_text(path, false).as_str(), path_text(uri, false).as_deref()), (uri, Some(path)));
    }
}
