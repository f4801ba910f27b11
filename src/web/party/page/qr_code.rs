//! A link as a QR code.

use itertools::Itertools;
use maud::{Markup, html};
use qrcodegen::{QrCode, QrCodeEcc};

/// The blank modules that a reader needs around the code.
const MARGIN: i32 = 4;

/// The code of a link, dark on light whatever the page's colours are.
pub(super) fn qr_code(link: &str) -> Markup {
    let Ok(code) = QrCode::encode_text(link, QrCodeEcc::Medium) else { return html! {} };
    let dark = (0..code.size()).cartesian_product(0..code.size()).filter(|(x, y)| code.get_module(*x, *y));
    let side = code.size() + 2 * MARGIN;
    html! {
        svg.qr-code role="img" aria-label="The link as a QR code" viewBox={ "0 0 " (side) " " (side) }
            shape-rendering="crispEdges" {
            rect width=(side) height=(side) fill="#fff" {}
            path fill="#000" d=(dark.map(|(x, y)| format!("M{} {}h1v1h-1z", x + MARGIN, y + MARGIN)).join("")) {}
        }
    }
}
