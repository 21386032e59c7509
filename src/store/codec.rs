//! From a page's stored bytes to its contents.

use std::cell::RefCell;

/// How a file's pages are compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    /// One zstd frame a page.
    Zstd = 1,
}

impl Codec {
    /// The codec that a header names, if this release knows it.
    pub(super) fn numbered(number: u8) -> Option<Codec> {
        (number == Codec::Zstd as u8).then_some(Codec::Zstd)
    }

    /// The contents of a page, unless it is malformed or holds more than `most` bytes.
    pub(super) fn decode(self, stored: &[u8], most: usize) -> Option<Vec<u8>> {
        let mut contents = Vec::with_capacity(most);
        match self {
            Codec::Zstd => decode_zstd(stored, &mut contents),
        }
        .then_some(contents)
    }
}

#[cfg(feature = "zstd")]
fn decode_zstd(frame: &[u8], contents: &mut Vec<u8>) -> bool {
    use zstd::zstd_safe::DCtx;
    thread_local! {
        /// Making a context costs about as much as decoding a page.
        static DECODER: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
    }
    DECODER.with_borrow_mut(|decoder| decoder.decompress(contents, frame).is_ok())
}

#[cfg(not(feature = "zstd"))]
fn decode_zstd(frame: &[u8], contents: &mut Vec<u8>) -> bool {
    use ruzstd::decoding::FrameDecoder;
    thread_local! {
        static DECODER: RefCell<FrameDecoder> = RefCell::new(FrameDecoder::new());
    }
    DECODER.with_borrow_mut(|decoder| decoder.decode_all_to_vec(frame, contents).is_ok())
}
