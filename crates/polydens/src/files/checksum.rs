//! The CRC-32 that ends a file, and shows whether the rest is as it was written.

use super::Damage;

const FIELD: &str = "\"checksum\"";

/// Adds the checksum to a JSON object, as its last field.
pub(super) fn append(mut object: String) -> String {
    object.pop();
    object.push(',');
    let sum = of(&object);
    object + &format!("{FIELD}:\"{sum}\"}}\n")
}

/// Checks that `stated` is the checksum of all that comes before it.
pub(super) fn verify(text: &str, stated: Option<&str>) -> Result<(), Damage> {
    let (Some(stated), Some((content, rest))) = (stated, text.rsplit_once(FIELD)) else {
        return Err("it has no checksum".into());
    };
    if of(content) == stated && !rest.contains(',') {
        Ok(())
    } else {
        Err("its checksum does not match: it was damaged or edited after it was written".into())
    }
}

/// Space between tokens is left out, so that a file may be indented.
fn of(json: &str) -> String {
    let mut hasher = crc32fast::Hasher::new();
    let (mut quoted, mut escaped) = (false, false);
    let is_layout = |&byte: &u8| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !quoted && byte.is_ascii_whitespace()
    };
    json.as_bytes().split(is_layout).for_each(|piece| hasher.update(piece));
    format!("{:08x}", hasher.finalize())
}
