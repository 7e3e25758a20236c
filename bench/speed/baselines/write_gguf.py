"""Writes SmolVLM as the two Q8_0 files that Ollama loads. Usage: write_gguf.py MODEL_FOLDER TARGET_FOLDER"""
import sys
from pathlib import Path

import gguf
from safetensors.torch import load_file
from transformers import AutoConfig, AutoTokenizer

source, target = map(Path, sys.argv[1:])
config = AutoConfig.from_pretrained(source)
text, vision = config.text_config, config.vision_config
tensors = load_file(source / 'model.safetensors')
Q8_0 = gguf.GGMLQuantizationType.Q8_0


def save(writer, weights, names):
    for name, tensor in weights.items():
        values = tensor.float().numpy()
        renamed = names.get_name(name, try_suffixes=('.weight', '.bias'))
        if values.ndim == 2 and 'position' not in name:
            writer.add_tensor(renamed, gguf.quantize(values, Q8_0), raw_dtype=Q8_0)
        else:
            writer.add_tensor(renamed, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def paired(name, tensor):
    """llama.cpp wants the two halves of each rotated head side by side."""
    if not name.endswith(('q_proj.weight', 'k_proj.weight')):
        return tensor
    return tensor.reshape(-1, 2, text.head_dim // 2, text.hidden_size).transpose(1, 2).reshape(tensor.shape)


def write_language_model():
    writer = gguf.GGUFWriter(target / 'text.gguf', 'llama')
    writer.add_block_count(text.num_hidden_layers)
    writer.add_context_length(text.max_position_embeddings)
    writer.add_embedding_length(text.hidden_size)
    writer.add_feed_forward_length(text.intermediate_size)
    writer.add_head_count(text.num_attention_heads)
    writer.add_head_count_kv(text.num_key_value_heads)
    writer.add_layer_norm_rms_eps(text.rms_norm_eps)
    writer.add_rope_freq_base(float(text.rope_parameters['rope_theta']))

    tokenizer = AutoTokenizer.from_pretrained(source)
    ids = range(text.vocab_size)
    added = tokenizer.added_tokens_decoder
    writer.add_tokenizer_model('gpt2')
    writer.add_tokenizer_pre('smollm')
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(ids)))
    writer.add_token_types([gguf.TokenType.CONTROL if token in added else gguf.TokenType.NORMAL for token in ids])
    writer.add_token_merges(gguf.SpecialVocab(source, load_merges=True).merges)
    writer.add_eos_token_id(tokenizer.convert_tokens_to_ids('<end_of_utterance>'))
    writer.add_add_bos_token(False)

    own = {name.replace('text_model.', ''): paired(name, one) for name, one in tensors.items() if not is_vision(name)}
    save(writer, own, gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, text.num_hidden_layers))


def write_vision_encoder():
    writer = gguf.GGUFWriter(target / 'vision.gguf', 'clip')
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(text.hidden_size)
    writer.add_vision_projector_scale_factor(config.scale_factor)
    writer.add_vision_image_size(vision.image_size)
    writer.add_vision_preproc_image_size(vision.image_size)
    writer.add_vision_patch_size(vision.patch_size)
    writer.add_vision_embedding_length(vision.hidden_size)
    writer.add_vision_feed_forward_length(vision.intermediate_size)
    writer.add_vision_block_count(vision.num_hidden_layers)
    writer.add_vision_head_count(vision.num_attention_heads)
    writer.add_vision_attention_layernorm_eps(vision.layer_norm_eps)
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    own = {name: one for name, one in tensors.items() if is_vision(name)}
    save(writer, own, gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision.num_hidden_layers))


def is_vision(name):
    return name.startswith(('model.vision_model.', 'model.connector.'))


target.mkdir(exist_ok=True)
write_language_model()
write_vision_encoder()
