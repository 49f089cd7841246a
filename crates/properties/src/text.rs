//! A text file as another editor would save it.

/// With a byte-order mark and CRLF, as Windows saves it. `None` if the file has either already.
pub(crate) fn saved_on_windows(file: &[u8]) -> Option<Vec<u8>> {
    const MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
    let is_plain = !file.contains(&b'\r') && !MARKS.iter().any(|mark| file.starts_with(mark));
    let lines: Vec<_> = file.split(|&byte| byte == b'\n').collect();
    is_plain.then(|| [MARKS[0], &lines.join(&b"\r\n"[..])].concat())
}
